super::section! {
    /// A path or GUID names no asset in the catalog.
    AssetNotFound = "asset-not-found" { asset: String }
    expected "an asset called `{asset}`"
    hint "put the file under `assets/` and name it by its path from there";

    /// An asset is not of the kind that its field or handle takes.
    AssetWrongKind = "asset-wrong-kind" { asset: String, wanted: String, found: String }
    expected "`{asset}` to be a {wanted}, but it is a {found}"
    hint "`oriel asset inspect FILE` lists the assets inside a file, with their kinds";

    /// Cooked bytes are not those that the catalog describes.
    AssetCorrupt = "asset-corrupt" { asset: String, reason: String }
    expected "the cooked bytes of `{asset}` to be whole and valid"
    hint "run `oriel cook --cold`";
}
