//! A game engine that you can see into.
//!
//! A game is a function of a [`Scope`], handed to [`main!`]. `oriel run` cooks its assets, builds it, and runs it
//! in a window, headless or in a browser. This is the only public crate: what it offers keeps working.

mod ecs;

pub use oriel_app::{App, AppSettings, AppState, Content, Recording, install_script, script};
pub use oriel_assets::{
    Artifact, AssetRow, AtlasClip, AtlasFrame, Digest, Equirect, Evidence, Font, Freshness, IesProfile, MaterialValue,
    MeshPart, NavMesh, Progress, RenderPipeline, Sampler, Script, Skin, TexelChannel, TexelFormat, Texture,
    TextureShape, TextureSlot, TileCollision, Topology, VertexAttribute, Wrap,
};
pub use oriel_core::{Asset, Code, Guid, Map, Value, json, math, schema};
pub use oriel_input::{Button as InputButton, InputEvent, PlayerInput, RumbleResult, Touch};
pub use oriel_navigation::{Curve, NavPath, PathPose, curve_of};
pub use oriel_net::RoomPlayer;
pub use oriel_scene::{ShadowBudget, ShadowUse};
pub use oriel_script::{PackEntry, Packs, packs};
pub use oriel_script::{dispose_script, set_script_limits};
pub use oriel_shell::FeatureFeedback;
pub use oriel_shell::{StorageAction, Stored, TargetPixels, TargetState};
pub use oriel_sprites::{Atlases, TilePlatform};
pub use serde;
#[cfg(not(target_arch = "wasm32"))]
pub use {
    oriel_native::{Offscreen, cooked_content, write_png},
    oriel_render::{HdrPicture, Picture},
};

pub use self::{ecs::*, prelude::*};

/// What nearly every game uses.
pub mod prelude {
    pub use oriel_animation::{
        AnimationEvent, AnimationEventKind, AnimationPlayer, Animator, Cadence, MorphWeights, Ragdoll, RagdollBody,
        RootMotion, SkinnedMesh, SplineIk, SpringBones, SpringCollider, TwoBoneIk,
    };
    pub use oriel_app::{AppCommands, WorldPolicy};
    pub use oriel_assets::{
        AlphaMode, AnimationClip, AnimationGraph, Atlas, Audio, BuiltinMesh, LoadState, Material, Mesh, Scene, Video,
    };
    pub use oriel_core::{
        Color, Error, Handle, Result,
        math::{self, Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4},
    };
    pub use oriel_input::{Input, InputDevice, Key, Rumble, RumbleOutcome, TouchButton, TouchStick};
    pub use oriel_lettering::{Facing, Lettering, LineCap, LineJoin, PointCloud, Polyline, SizeUnit};
    pub use oriel_navigation::{
        NavAgent, NavIgnore, NavState, NavSurface, Navigation, Path, PathEnds, PathFollower, PathTurn,
    };
    pub use oriel_net::{Multiplayer, Net, PlayerEvent, PlayerEventKind, Replicated};
    pub use oriel_physics::{
        BodyKind, CastFilter, CastHit, CastHit2d, CharacterController, CharacterController2d, Collider, Collider2d,
        ColliderShape, Contact, Contact2d, DebugDraw, Joint, Joint2d, JointKind, Physics, Physics2d, PhysicsSettings,
        RigidBody, RigidBody2d,
    };
    pub use oriel_rigs::{FlyCamera, FollowCamera, OrbitCamera};
    pub use oriel_scene::PixelCamera;
    pub use oriel_scene::{
        AmbientOcclusion, CubeCamera, Fog, LightProbe, PhysicalSky, ProbeUpdate, Quality, ReflectionProbe,
        ScreenSpaceBounce, ScreenSpaceReflections, VolumetricFog,
    };
    pub use oriel_scene::{AreaLight, Shadows};
    pub use oriel_scene::{
        AssetChange, AssetEvent, AssetScope, Assets, Camera, DirectionalLight, EnvironmentLight, GlobalTransform,
        Hierarchy, Instances, MaterialOverride, MaterialSlots, MaterialValues, MaterialVariant, MeshRenderer, Mobility,
        MobilityKind, Name, PointLight, Projection, SceneInstance, Sky, SpotLight, Tonemap, Transform, VertexOverride,
        Visibility, VisibilityState,
    };
    pub use oriel_scene::{
        AutoExposure, Bloom, CameraView, ColorGrading, DepthOfField, DisplayP3, Distortion, Fxaa, HeldPicture, Layers,
        LevelOfDetail, Msaa, Outline, Pipeline, Portal, RenderTarget, Taa, Viewport, Vignette,
    };
    pub use oriel_shell::{Page, Storage, Targets, Window};
    pub use oriel_sound::{Sound, SoundBus, SoundCue, SoundListener, SoundSource};
    pub use oriel_sprites::{
        MapObject, MapShape, Parallax, SolidTiles, Sprite, SpriteAnimation, Tile, TileCollider, TileGrid, TileLayer,
    };
    pub use oriel_ui::{
        Align, Anchor, Bar, Button, Control, Flow, Image, ImageFit, Justify, Panel, Scroll, Slider, Text, TextAlign,
        TextField, Ui, UiEvent, UiEventKind, UiFollow, UiTheme,
    };
    pub use oriel_video::VideoPlayer;

    pub use {
        oriel_assets::FeatureProgram, oriel_feature::RenderFeature, oriel_particles::ParticlePlayer,
        oriel_shell::RenderFeedback,
    };

    pub use crate::ecs::common::*;
}

/// Makes a plugin the game of this program, on every host.
#[macro_export]
macro_rules! main {
    ($game:expr) => {
        #[cfg(not(target_arch = "wasm32"))]
        fn main() -> ::std::process::ExitCode {
            $crate::__private::native::main($game)
        }

        #[cfg(target_arch = "wasm32")]
        fn main() {}

        #[cfg(target_arch = "wasm32")]
        $crate::__private::web::entry!($game);
    };
}

/// What macros expand to. Not part of the public surface.
#[doc(hidden)]
pub mod __private {
    pub use oriel_ecs as ecs;
    #[cfg(not(target_arch = "wasm32"))]
    pub use oriel_native as native;
    #[cfg(target_arch = "wasm32")]
    pub use oriel_web as web;
}
