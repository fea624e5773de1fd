//! The errors of assets and their cooking.

super::section! {
    /// A path or GUID names no asset in the catalog.
    AssetNotFound = "asset-not-found" { asset: String }
    expected "an asset called `{asset}`"
    hint "put the file under `assets/` and name it by its path from there";

    /// An asset is not of the kind that its field or handle takes.
    AssetWrongKind = "asset-wrong-kind" { asset: String, wanted: String, found: String }
    expected "`{asset}` to be of the kind {wanted}, but its kind is {found}"
    hint "`oriel asset inspect FILE` lists the assets inside a file, with their kinds";

    /// Cooked bytes are not those that the catalog describes.
    AssetCorrupt = "asset-corrupt" { asset: String, reason: String }
    expected "the cooked bytes of `{asset}` to be whole and valid"
    hint "run `oriel cook --cold`";

    /// An asset is read before it was asked for, or after it was released.
    AssetNotLoaded = "asset-not-loaded" { asset: String, released: bool }
    expected "`{asset}` to have been asked for, and not released since"
    hint "call `load` first";

    /// A catalog, or a change to one, is for another project or another revision than the one held.
    CatalogMismatch = "catalog-mismatch" { what: String, wanted: String, found: String }
    expected "a catalog whose {what} is `{wanted}`, but found `{found}`"
    hint "read the whole catalog again, from this project's cooked folder";

    /// Moving a file would break a reference to or from a format that cannot be rewritten.
    MoveRefused = "move-refused" { reason: String }
    expected "a move that loses nothing, but {reason}"
    hint "choose a free name under `assets/`, and move a model together with its files, as a folder";

    /// A file's name does not end as that of any format which can be imported.
    UnknownFormat = "unknown-format" { endings: Vec<String> }
    expected "a file of a format that Oriel imports"
    hint "convert or rename it, so that its name has one of the `endings`";

    /// A file needs an extension, version or encoding that its importer lacks. A warning if the rest can be used.
    FeatureUnsupported = "feature-unsupported" { format: String, feature: String }
    expected "only {format} features that Oriel imports, but the file uses {feature}"
    hint "export it again without that";

    /// A file names another that is not there. A warning for a texture or a material library.
    ReferenceMissing = "reference-missing" { reference: String }
    expected "the file `{reference}`, which this one names"
    hint "put it at that path from the file that names it; for an absolute path or a URL, put it beside that file";

    /// A file names another that lies outside the project.
    ReferenceOutside = "reference-outside" { reference: String }
    expected "`{reference}` to be inside the project"
    hint "copy it under `assets/`, and correct the reference";

    /// An object in a JSON file has the same key twice.
    DuplicateKey = "duplicate-key" { key: String, first: u32 }
    expected "`{key}` once, but it is also on line {first}"
    hint "rename or remove one of the two";

    /// A scene file names an entity that it does not hold.
    UnknownSceneKey = "unknown-scene-key" { key: String }
    expected "an entity with the key `{key}` in this scene"
    hint "use one of the keys of `entities`";

    /// An entity in a scene file is its own ancestor, or a scene is nested in itself.
    SceneCycle = "scene-cycle" { chain: Vec<String> }
    expected "no entity or scene to be inside itself"
    hint "remove one `parent` or `scene` along the `chain`";

    /// Two sidecars hold the same id, as happens when one is copied.
    DuplicateSourceId = "duplicate-source-id" { id: String, other: String }
    expected "an id of its own, but `{other}` has the same"
    hint "delete the copy's `.meta.json`; cooking gives it a new one";

    /// An asset names another whose source has never been cooked.
    DependencyFailed = "dependency-failed" { asset: String }
    expected "`{asset}` to cook"
    hint "correct that file first";

    /// An asset is made from another that is made from it: a material's parent, or a pack that is named by a pack.
    AssetCycle = "asset-cycle" { chain: Vec<String> }
    expected "no asset to be made from itself"
    hint "remove one reference along the `chain`; a pack names its own assets as `#KEY`";

    /// The executable that cooks one of a game's own kinds could not be started, or did not succeed.
    CookerFailed = "cooker-failed" { kind: String, status: Option<i32>, message: String }
    expected "the cooker of the kind {kind} to succeed"
    hint "correct the source as `message` says, or the cooker that `oriel.toml` names";

    /// The executable that cooks one of a game's own kinds ran past its time, and was ended.
    CookerTimeout = "cooker-timeout" { kind: String, seconds: f64 }
    expected "the cooker of the kind {kind} to end within {seconds} s"
    hint "make it faster, or raise its `seconds` in `oriel.toml`";

    /// A name is not that of a pack which was admitted, or of an instance which was generated.
    PackNotFound = "pack-not-found" { name: String }
    expected "a pack or an instance called `{name}`"
    hint "admit the pack first, and use the name that it was given";

    /// An instance is withdrawn or replaced while another still needs one of its assets.
    PackInUse = "pack-in-use" { asset: String, user: String }
    expected "nothing to need `{asset}`, but `{user}` does"
    hint "withdraw that instance first";

    /// An importer, or a library that it uses, panicked.
    ImporterCrashed = "importer-crashed" { reason: String }
    expected "the importer to read the file or refuse it"
    hint "the file is probably damaged, so export it again; please report this, with the file";
}
