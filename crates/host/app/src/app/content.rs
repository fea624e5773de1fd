//! Follows the cooked folder as it changes.

use oriel_core::Result;
use oriel_scene::Assets;

use super::App;

impl App {
    /// Reads the catalog again, and says whether it had changed. Every World then switches to each changed asset
    /// once that has loaded whole; [`Self::settle`] waits for that. On an error the last good catalog stays.
    pub async fn refresh_content(&mut self) -> Result<bool> {
        self.alive()?;
        let source = self.settings.content.source();
        let catalog = &mut self.settings.content.catalog;
        let changed = catalog.refresh(&*source).await?.is_some();
        // One that refused the last catalog, for a clash with a package of its own, catches up here.
        let worlds =
            self.stages.iter_mut().map(|stage| stage.world.resource_mut::<Assets>()?.registry().adopt(catalog));
        let adopted: Vec<_> = worlds.collect();
        adopted.into_iter().collect::<Result<()>>().map(|()| changed)
    }
}
