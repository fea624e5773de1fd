//! A World's UI, laid out for one picture.
//!
//! Invariant: it is only a cache. What it holds follows from the components, the fonts and the picture's size, so a
//! shot at another size changes nothing that the game can see. Only the trees in which something changed are redone.

use oriel_core::{
    Result, SortedMap, SortedSet,
    math::{UVec2, Vec2},
};
use oriel_ecs::{ChildOf, Children, Disabled, Entity, QueryState, Resource, With, World};
use oriel_frame::channels::{View, main_view};
use oriel_scene::{GlobalTransform, Hierarchy, drawn_at, lineage, unsmoothed, views_of};

use crate::{
    Ui, UiTheme,
    element::Element,
    gather::{Gather, MOST_DEPTH, Reported},
    layout::lay_out,
    rect::Rect,
    text::Fonts,
    tree::{Node, Tree},
    watch::{Touched, Watch},
};

/// Holds the screen, which is taken out while it is used together with its World.
pub struct Kept(pub Option<Box<Screen>>);

impl Resource for Kept {}

/// How much has been done since a World began.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// Elements that were laid out.
    pub laid_out: u64,
    /// Texts that were shaped.
    pub shaped: u64,
}

pub struct Screen {
    pub theme: UiTheme,
    /// In units.
    pub size: Vec2,
    /// Pixels in a unit.
    pub scale: f32,
    /// By their roots, shown or not.
    pub trees: SortedMap<Entity, Tree>,
    /// The roots of those that are shown, from back to front.
    pub stack: Vec<Entity>,
    /// Rises with every change.
    pub version: u64,
    /// The version that the controls were last brought in line with.
    pub settled: u64,
    /// Whether the host was told that a text field has the focus.
    pub typing: bool,
    /// Whether a texture or a font may have come or changed.
    pub stale: bool,
    pub work: Work,
    /// Each shown element's root, and its place in that tree.
    places: SortedMap<Entity, (Entity, usize)>,
    any: QueryState<Entity, With<Ui>>,
    /// With the World's epoch, and the version of its fonts.
    watch: Option<(Watch, u64, u64)>,
    reported: Reported,
}

impl Screen {
    pub fn new(world: &mut World) -> Result<Self> {
        let (theme, size, trees, stack, work, places, watch, reported) = Default::default();
        let (version, settled, typing, stale, any) = (0, 0, false, false, QueryState::new(world)?);
        Ok(Self {
            theme,
            size,
            scale: 1.0,
            trees,
            stack,
            version,
            settled,
            typing,
            stale,
            work,
            places,
            any,
            watch,
            reported,
        })
    }

    /// Brings a World's screen up to date for a picture, and lends it.
    pub fn with<T>(
        world: &mut World,
        pixels: UVec2,
        work: impl FnOnce(&mut World, &mut Self) -> Result<T>,
    ) -> Result<T> {
        // A panic in a system loses it.
        let kept = world.resource_mut::<Kept>()?.0.take();
        let mut screen = kept.map_or_else(|| Self::new(world).map(Box::new), Ok)?;
        let result = screen.refresh(world, pixels).and_then(|()| work(world, &mut screen));
        world.resource_mut::<Kept>()?.0 = Some(screen);
        result
    }

    /// The tree that shows an element, and its place there.
    pub fn find(&self, entity: Entity) -> Option<(&Tree, usize)> {
        self.places.get(&entity).map(|(root, index)| (&self.trees[root], *index))
    }

    pub fn node(&self, entity: Entity) -> Option<&Node> {
        self.find(entity).map(|(tree, index)| &tree.nodes[index])
    }

    /// Every shown node with its tree and its place there, from back to front.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = (&Tree, usize, &Node)> {
        let trees = self.stack.iter().map(|root| &self.trees[root]);
        trees.flat_map(|tree| tree.nodes.iter().enumerate().map(move |(index, node)| (tree, index, node)))
    }

    pub fn refresh(&mut self, world: &mut World, pixels: UVec2) -> Result<()> {
        let is_used = !self.any.read(world).is_empty();
        if self.watch.take_if(|(_, epoch, _)| !is_used || *epoch != world.epoch()).is_some() {
            (self.trees, self.stack, self.places, self.theme) = Default::default();
            self.version += 1;
        }
        if !is_used {
            return Ok(());
        }
        let fonts = world.resource::<Fonts>()?.version;
        let (watch, _, fonts_seen) = match &mut self.watch {
            Some(watch) => watch,
            None => self.watch.insert((Watch::new(world)?, world.epoch(), fonts)),
        };
        let touched = watch.look(world);
        let mut anew = std::mem::take(&mut self.stale) | (std::mem::replace(fonts_seen, fonts) != fonts);
        if !touched.themes.is_empty() {
            let theme = self.theme_among(world, &touched.themes);
            anew |= theme != self.theme;
            self.theme = theme;
        }
        let pixels = pixels.max(UVec2::ONE).as_vec2();
        let shorter = if self.theme.size > 0.0 { self.theme.size } else { pixels.min_element() };
        let (size, scale) = (pixels * shorter / pixels.min_element(), pixels.min_element() / shorter);
        let resized = (size, scale) != (self.size, self.scale);
        (self.size, self.scale) = (size, scale);

        let (mut redone, mut retouched) = self.sort(world, &touched);
        redone.extend(self.trees.keys().take_while(|_| anew || resized));
        if redone.is_empty() && retouched.is_empty() {
            return Ok(());
        }
        self.version += 1;
        self.redo(world, &redone, anew)?;
        retouched.extend(redone);
        for root in retouched {
            if let Some(tree) = self.trees.get_mut(&root) {
                tree.place(size);
                tree.version = self.version;
            }
        }
        Ok(())
    }

    fn theme_among(&mut self, world: &mut World, entities: &[Entity]) -> UiTheme {
        let found = entities.iter().find_map(|&entity| Some((entity, world.try_get::<UiTheme>(entity)?.clone())));
        let Some((entity, theme)) = found else { return UiTheme::default() };
        let Some(fault) = theme.fault() else { return theme };
        self.reported.fault(world, entity, fault);
        UiTheme::default()
    }

    /// The roots of the trees that must be laid out again, and of those that have taken on a change of looks.
    fn sort(&mut self, world: &World, touched: &Touched) -> (SortedSet<Entity>, SortedSet<Entity>) {
        let (mut reshaped, mut retouched) = (Vec::new(), SortedSet::new());
        for &entity in &touched.edited {
            let element = Element::read(world, entity).filter(|element| element.fault().is_none());
            let place = self.places.get(&entity).copied();
            let old =
                place.and_then(|(root, index)| Some((root, &mut self.trees.get_mut(&root)?.nodes[index].element)));
            match element.zip(old).filter(|(new, (_, old))| new.is_shaped_like(old)) {
                Some((new, (root, old))) => {
                    retouched.extend((new != *old).then_some(root));
                    *old = new;
                }
                None => {
                    // Its children become roots when it stops being an element, and stop being roots when it starts.
                    let children = world.try_get::<Children>(entity).into_iter().flat_map(|children| children.iter());
                    reshaped.extend(children.copied().chain([entity]));
                }
            }
        }
        let mut redone = SortedSet::new();
        for &entity in reshaped.iter().chain(&touched.moved) {
            redone.extend(self.places.get(&entity).map(|&(root, _)| root));
            redone.extend(self.trees.contains_key(&entity).then_some(entity));
            // What lies deeper is not shown.
            redone.extend(lineage(world, entity).take(MOST_DEPTH + 2).take_while(|&it| world.has::<Ui>(it)).last());
        }
        if touched.moved.iter().any(|&entity| world.has::<Children>(entity) && !world.has::<Ui>(entity)) {
            redone.extend(
                self.trees.iter().filter(|(root, tree)| tree.shown != world.is_visible(**root)).map(|it| *it.0),
            );
        }
        (redone, retouched)
    }

    fn redo(&mut self, world: &mut World, roots: &SortedSet<Entity>, anew: bool) -> Result<()> {
        let (mut old, mut ranks) = (SortedMap::new(), Vec::new());
        for root in roots.iter() {
            let tree = self.trees.remove(root).unwrap_or_default();
            ranks.push(tree.rank());
            for node in tree.nodes {
                self.places.remove(&node.entity());
                old.extend((!anew).then(|| (node.entity(), node)));
            }
        }
        let mut reranked = false;
        for (&root, rank) in roots.iter().zip(ranks) {
            let is_root =
                world.has::<Ui>(root) && world.try_get::<ChildOf>(root).is_none_or(|it| !world.has::<Ui>(it.0));
            if !is_root {
                reranked |= rank.is_some();
                continue;
            }
            let Self { theme, reported, work, .. } = self;
            let shown = world.is_visible(root);
            let mut gather =
                Gather { world, theme, reported, old: &mut old, nodes: Vec::new(), shaped: &mut work.shaped };
            if shown {
                gather.add(root, None, 0)?;
            }
            let mut tree = Tree { nodes: gather.nodes, shown, origin: Some(Vec2::ZERO), ..Tree::default() };
            tree.modal = tree.nodes.iter().rposition(|node| node.element.ui.modal);
            lay_out(&mut tree.nodes, self.size, theme.margin);
            work.laid_out += tree.nodes.len() as u64;
            self.places.extend(tree.nodes.iter().enumerate().map(|(index, node)| (node.entity(), (root, index))));
            reranked |= rank != tree.rank();
            self.trees.insert(root, tree);
        }
        if reranked {
            let ranked = self.trees.iter().filter_map(|(&root, tree)| Some((tree.rank()?, root)));
            self.stack = SortedMap::from_iter(ranked).into_values().collect();
        }
        Ok(())
    }

    /// Moves the trees that follow something to where the World's own camera has that, unsmoothed.
    pub fn follow_camera(&mut self, world: &mut World, pixels: UVec2) -> Result<()> {
        unsmoothed(world, |world| {
            let views = views_of(world, None).unwrap_or_default();
            self.follow(world, &views, pixels);
        })
    }

    /// Moves the trees that follow something to where a view shows that.
    pub fn follow(&mut self, world: &World, views: &[View], pixels: UVec2) {
        let main = main_view(views);
        for (&root, tree) in self.trees.iter_mut() {
            let Some(follow) = tree.nodes.first().and_then(|node| node.element.follow) else { continue };
            let target = follow.target.or(world.try_get::<ChildOf>(root).map(|parent| parent.0)).unwrap_or(root);
            let is_there =
                world.has::<GlobalTransform>(target) && !world.has::<Disabled>(target) && world.is_visible(target);
            let own = |camera: Entity| views.iter().find(|view| view.target == 0 && view.id == camera.to_bits());
            let seen = follow.camera.map_or(main, own).filter(|_| is_there).and_then(|view| {
                let place = drawn_at(world, target).ok()? + follow.offset;
                tree.distance = place.distance(view.position);
                let pixel = view
                    .project(pixels.into(), place)
                    .filter(|_| follow.range == 0.0 || tree.distance <= follow.range)?;
                // Past the edge of a viewport lies another view.
                (view.viewport == View::WHOLE || view.unproject(pixels.into(), pixel).is_some()).then_some(pixel)
            });
            let is_in_sight = |origin: &Vec2| {
                let screen = Rect::new(Vec2::ZERO, self.size);
                tree.nodes.iter().any(|node| !node.rect.grown(1.0).moved(*origin).meet(screen).is_empty())
            };
            tree.origin = seen.map(|pixel| pixel.round() / self.scale).filter(|it| it.is_finite()).filter(is_in_sight);
        }
    }
}
