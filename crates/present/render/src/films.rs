//! The videos that stand in for textures.
//!
//! Invariant: an exact frame waits for the picture of its time. Any other shows the newest that is ready, so a decoder
//! never holds up play. A video that fails is reported once, and keeps its last picture.

use std::rc::Rc;

use oriel_assets::{Cooked, Loader, Source, Video};
use oriel_core::Result;
use oriel_film::{Picture, Reel};
use oriel_frame::{
    Frame, FrameReceipt,
    video::{FILMS, Film},
};
use oriel_gpu::{Gpu, Texture, TextureDesc, TextureFormat, TextureViewDimension};

use crate::{
    assets::Assets,
    graph::{Compiled, Graph},
    passes::{mips, radiance_desc},
};

pub struct Films {
    source: Rc<dyn Source>,
    /// What the frame said, until it is made so.
    said: Option<Vec<Film>>,
    all: Vec<Showing>,
}

struct Showing {
    said: Film,
    loader: Loader,
    /// From when the video has loaded until it fails, with its size.
    reel: Option<(Reel, [u32; 2])>,
    /// From its first picture on: where each is put, and the passes that make its levels from that.
    screen: Option<(Texture, Compiled)>,
}

impl Films {
    pub fn new(source: Rc<dyn Source>) -> Self {
        Self { source, said: None, all: Vec::new() }
    }

    pub fn apply(&mut self, frame: &Frame) -> Result<()> {
        self.said = frame.value(FILMS)?.or(frame.header.baseline.then(Vec::new));
        Ok(())
    }

    /// Brings each texture to its video's time.
    pub async fn settle(&mut self, gpu: &Gpu, assets: &mut Assets, wait: bool, receipt: &mut FrameReceipt) {
        if let Some(said) = self.said.take() {
            self.follow(gpu, assets, said);
        }
        // All decoders are started before any is waited for.
        for wait in [false, true].into_iter().take(1 + usize::from(wait)) {
            for showing in &mut self.all {
                if let Err(error) = showing.turn(gpu, assets, wait).await {
                    showing.reel = None;
                    receipt.errors.push(error);
                }
            }
        }
        let is_awaited = |it: &&Showing| it.screen.is_none() && (it.loader.pending() > 0 || it.reel.is_some());
        receipt.pending += self.all.iter().filter(is_awaited).count() as u32;
    }

    fn follow(&mut self, gpu: &Gpu, assets: &mut Assets, said: Vec<Film>) {
        let mut old = std::mem::take(&mut self.all);
        for said in said {
            let is_same = |it: &Showing| (it.said.texture, it.said.video.digest) == (said.texture, said.video.digest);
            self.all.push(match old.iter().position(is_same) {
                Some(at) => Showing { said, ..old.swap_remove(at) },
                None => {
                    let mut loader = Loader::new(self.source.clone());
                    loader.request(said.video.clone());
                    Showing { said, loader, reel: None, screen: None }
                }
            });
        }
        old.iter().filter(|gone| gone.screen.is_some()).for_each(|gone| assets.stand_in(gpu, gone.said.texture, None));
    }
}

impl Showing {
    async fn turn(&mut self, gpu: &Gpu, assets: &mut Assets, wait: bool) -> Result<()> {
        if let Some((asset, bytes)) = if wait { self.loader.next().await } else { self.loader.ready() } {
            let video = Video::decode(&bytes?, &asset.name)?;
            let size = [video.width, video.height];
            self.reel = Some((Reel::new(video, &asset.name), size));
        }
        let Some((reel, size)) = &mut self.reel else { return Ok(()) };
        let Some(picture) = reel.turn_to(self.said.time, wait).await? else { return Ok(()) };
        let (first, passes) = self.screen.get_or_insert_with(|| {
            let desc = TextureDesc { name: "video", format: TextureFormat::Rgba8UnormSrgb, ..radiance_desc(*size) };
            let (levels, dimension) = (size[0].max(size[1]).ilog2() + 1, TextureViewDimension::D2Array);
            let (first, whole) = (gpu.texture(desc), gpu.texture(TextureDesc { levels, dimension, ..desc }));
            let mut graph = Graph::new(gpu, Compiled::default());
            graph.output(&whole);
            graph.copy(&first, &whole, 0);
            mips::fill(&mut graph, &whole);
            assets.stand_in(gpu, self.said.texture, Some(whole));
            (first, graph.compile())
        });
        upload(gpu, first, &picture);
        _ = gpu.submit(passes.passes());
        Ok(())
    }
}

fn upload(gpu: &Gpu, texture: &Texture, picture: &Picture) {
    #[cfg(not(target_arch = "wasm32"))]
    gpu.write_texture(texture, 0, &picture.0);
    #[cfg(target_arch = "wasm32")]
    gpu.write_video_frame(texture, picture.frame());
}
