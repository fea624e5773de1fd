//! Projects and source files for tests to cook.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use image::{ImageFormat, RgbaImage};
use oriel_assets::{Catalog, Cooked, Digest, Mesh, Row, Scene, SceneEntity, Skin};
use oriel_cook::{Report, Schemas, cook_files, cook_project};
use oriel_core::{
    Error, Result, Value, json,
    math::{Affine3A, Mat4, Vec3},
    schema::{Field, FieldType, Schema},
};
use tempfile::TempDir;

pub fn schemas<'a>() -> Schemas<'a> {
    let asset = |kind: &str| Field::new(kind, FieldType::Asset(kind.into()));
    let builtin = vec![
        Schema::new("Transform").with_field(Field::new("position", FieldType::Vec3)),
        Schema::new("MeshRenderer").with_field(asset("mesh")).with_field(asset("material")),
        Schema::new("SceneInstance").with_field(asset("scene")),
        Schema::new("Portal").with_field(asset("scene")).with_field(Field::new("exit", FieldType::Entity)),
    ];
    Schemas { builtin, game: None }
}

/// A cooked folder.
pub struct Output {
    pub catalog: Catalog,
    folder: PathBuf,
    _keep: Option<TempDir>,
}

impl Output {
    pub fn of(file: &Path) -> Result<Self> {
        let out = TempDir::new().unwrap();
        let (catalog, ..) = cook_files(&[file], out.path(), schemas())?;
        Ok(Self { catalog, folder: out.path().into(), _keep: Some(out) })
    }

    /// The row whose path ends so.
    pub fn row(&self, end: &str) -> &Row {
        let paths = || self.catalog.rows().map(|row| &row.path).collect::<Vec<_>>();
        self.catalog.rows().find(|row| row.path.ends_with(end)).unwrap_or_else(|| panic!("no {end} in {:?}", paths()))
    }

    /// The main asset of the first source.
    pub fn main(&self) -> &Row {
        self.catalog.rows().next().unwrap()
    }

    pub fn bytes(&self, row: &Row) -> Vec<u8> {
        let pack = fs::read(self.folder.join(&row.location.pack)).unwrap();
        let bytes = &pack[row.location.offset as usize..][..row.location.length as usize];
        assert_eq!(Digest::of(bytes), row.digest, "{}", row.path);
        bytes.into()
    }

    pub fn load<T: Cooked>(&self, end: &str) -> T {
        let row = self.row(end);
        assert_eq!(row.kind, T::KIND);
        T::decode(&self.bytes(row), end).unwrap()
    }

    /// Where the first source's vertices are, once its scene has placed them.
    pub fn points(&self) -> Vec<Vec3> {
        let scene: Scene = self.load(&self.main().path);
        let field =
            |entity: &SceneEntity, key: &str| entity.components.iter().find_map(|it| it.fields.get(key)).cloned();
        let (mut worlds, mut points) = (Vec::<Affine3A>::new(), Vec::new());
        for entity in &scene.entities {
            let pose = json!(["scale", "rotation", "position"].map(|key| field(entity, key)));
            let (scale, rotation, position) = serde_json::from_value(pose).unwrap();
            let above = entity.parent.map_or(Affine3A::IDENTITY, |parent| worlds[parent as usize]);
            worlds.push(above * Affine3A::from_scale_rotation_translation(scale, rotation, position));
        }
        let path = |guid: Value| self.catalog.find(guid.as_str().unwrap()).unwrap().path.clone();
        for (entity, world) in scene.entities.iter().zip(&worlds) {
            let Some(mesh) = field(entity, "mesh").map(|guid| self.load::<Mesh>(&path(guid))) else { continue };
            let weights: Vec<f32> =
                field(entity, "weights").map_or(Vec::new(), |it| serde_json::from_value(it).unwrap());
            let skin = field(entity, "skin").map(|guid| self.load::<Skin>(&path(guid))).unwrap_or_default();
            // A scene that shows every node has them in its skeleton's order.
            let joint = |(&at, &bind): (&u32, &Mat4)| world.inverse() * worlds[at as usize] * Affine3A::from_mat4(bind);
            let joints = Vec::from_iter(skin.joints.iter().zip(&skin.inverse_binds).map(joint));
            let local = mesh.parts.iter().flat_map(|part| part.posed(&weights, &joints));
            points.extend(local.map(|point| world.transform_point3(point)));
        }
        points
    }

    pub fn all<T: Cooked>(&self) -> Vec<T> {
        let rows = self.catalog.rows().filter(|row| row.kind == T::KIND);
        rows.map(|row| T::decode(&self.bytes(row), &row.path).unwrap()).collect()
    }
}

/// The fields of one component of the entity with this name.
pub fn fields(scene: &Scene, entity: &str, component: &str) -> Value {
    let entity = scene.entities.iter().find(|found| found.name == entity).unwrap();
    entity.components.iter().find(|found| found.name.ends_with(component)).unwrap().fields.clone().into()
}

pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        project.write("../oriel.toml", "");
        project
    }

    pub fn root(&self) -> PathBuf {
        self.0.path().join("game")
    }

    pub fn file(&self, path: &str) -> PathBuf {
        self.root().join("assets").join(path)
    }

    /// Writes a file at a path from `assets/`.
    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.file(path).parent().unwrap()).unwrap();
        fs::write(self.file(path), bytes).unwrap();
        self
    }

    pub fn cook(&self) -> Report {
        cook_project(&self.root(), schemas(), false, &|_, _| {}).unwrap()
    }

    /// Cooks with no problem, and says how many sources were cooked and reused.
    pub fn counts(&self) -> (u32, u32) {
        let report = self.cook();
        assert_eq!(report.problems, []);
        (report.cooked, report.reused)
    }

    pub fn cooked(&self) -> Output {
        self.counts();
        self.output()
    }

    pub fn problem(&self) -> Error {
        let mut problems = self.cook().problems;
        assert_eq!(problems.len(), 1, "{problems:?}");
        problems.remove(0)
    }

    pub fn output(&self) -> Output {
        let folder = self.root().join(".oriel/cooked");
        Output {
            catalog: Catalog::decode(&fs::read(folder.join(Catalog::FILE)).unwrap()).unwrap(),
            folder,
            _keep: None,
        }
    }
}

/// Cooks one file on its own.
pub fn cook_one(name: &str, bytes: impl AsRef<[u8]>) -> Result<Output> {
    Output::of(&Project::new().write(name, bytes).file(name))
}

/// Likewise, with some settings in its sidecar.
pub fn cook_with(name: &str, bytes: impl AsRef<[u8]>, mut settings: Value) -> Output {
    let project = Project::new();
    settings["id"] = "0f8fad5b-d9cb-469f-a165-70867728950e".into();
    Output::of(&project.write(&format!("{name}.meta.json"), settings.to_string()).write(name, bytes).file(name))
        .unwrap()
}

pub fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> Error {
    let error = cook_one(name, bytes).err().expect("it is refused");
    assert!(error.detail["file"].as_str().unwrap().ends_with(name), "{error}");
    error
}

pub fn png(width: u32, texels: &[[u8; 4]]) -> Vec<u8> {
    let image = RgbaImage::from_raw(width, texels.len() as u32 / width, texels.concat()).unwrap();
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A glTF file in the making. It starts as one triangle, `Tri`, on the node `Thing`.
pub struct Model {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Model {
    pub fn new() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "name": "Thing", "mesh": 0 }],
            "meshes": [{ "name": "Tri", "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "accessors": [],
            "bufferViews": [],
        });
        let mut model = Self { json, binary: Vec::new() };
        model.floats("VEC3", &[0., 0., 0., 1., 0., 0., 0., 1., 0.]);
        model
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, ty: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({ "bufferView": view, "type": ty, "componentType": component, "count": count }))
    }

    pub fn floats(&mut self, ty: &str, numbers: &[f32]) -> usize {
        let width = if ty == "MAT4" { 16 } else { ty[3..].parse().unwrap_or(1) };
        self.accessor(ty, 5126, numbers.len() / width, bytemuck::cast_slice(numbers))
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn attribute(&mut self, name: &str, ty: &str, numbers: &[f32]) {
        let index = self.floats(ty, numbers);
        self.primitive()["attributes"][name] = index.into();
    }

    /// Gives the triangle the material `Skin`, whose base colour is the image at `uri`.
    pub fn textured(mut self, uri: &str) -> Self {
        self.push("images", json!({ "name": "Picture", "uri": uri }));
        self.push("textures", json!({ "source": 0 }));
        self.push(
            "materials",
            json!({ "name": "Skin", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }),
        );
        self.primitive()["material"] = 0.into();
        self
    }

    /// Its JSON, with its buffer at `uri`.
    pub fn gltf(&self, uri: Option<&str>) -> String {
        let mut json = self.json.clone();
        let first = json!({ "uri": uri, "byteLength": self.binary.len() });
        json["buffers"] =
            [first].into_iter().chain(self.json["buffers"].as_array().cloned().unwrap_or_default()).collect();
        format!("{json:#}")
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.gltf(None).into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let total = word(28 + text.len() + self.binary.len());
        [
            &b"glTF"[..],
            &word(2),
            &total,
            &word(text.len()),
            b"JSON",
            &text,
            &word(self.binary.len()),
            b"BIN\0",
            &self.binary,
        ]
        .concat()
    }

    pub fn cook(&self) -> Output {
        cook_one("m.glb", self.glb()).unwrap()
    }

    pub fn refusal(&self) -> Error {
        refusal("m.glb", self.glb())
    }
}

/// A folder of the corpus. None if there is no corpus, which CI does not allow.
pub fn corpus(folder: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/corpus").join(folder);
    if !path.exists() {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "the corpus is not at {}", path.display());
        // The harness would hide what `eprintln!` says.
        writeln!(std::io::stderr(), "skipped: the corpus is not at {}", path.display()).expect("it is open");
    }
    path.canonicalize().ok()
}

/// The files under a folder that have one of these extensions, in order. There must be some.
pub fn files_in(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let (mut waiting, mut files) = (vec![folder.to_owned()], Vec::new());
    while let Some(path) = waiting.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => waiting.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) if extensions.iter().any(|&wanted| path.extension() == Some(wanted.as_ref())) => files.push(path),
            Err(_) => {}
        }
    }
    assert!(!files.is_empty(), "no {extensions:?} in {}", folder.display());
    files.sort();
    files
}
