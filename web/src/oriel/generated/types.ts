// Generated from the engine's schemas and functions. `./x docs` writes it again.
import type * as m from '../math.js';
import { type Component, type Event, type Resource, typeNamed } from '../types.js';
import type { Entity, Handle } from '../values.js';

/** On a camera: shades creases and contacts from the environment and from probes. */
export interface AmbientOcclusion {
  /** Nothing farther from a point shades it. In m. At least 0. At most 1000000. Default: `1.5`. */
  radius: number;
  /** How deep things are taken to be. At high quality, closed meshes that are deeper are measured. In m. At least 0. At most 1000000. Default: `0.5`. */
  thickness: number;
  /** 1 is true to life. At least 0. At most 1. Default: `1.0`. */
  strength: number;
  /** How many samples it takes. Default: `"medium"`. */
  quality: 'low' | 'medium' | 'high';
}
/** On a camera: shades creases and contacts from the environment and from probes. */
export const AmbientOcclusion: Component<AmbientOcclusion, 'AmbientOcclusion'> = typeNamed('component', 'oriel.AmbientOcclusion');

/** Plays a clip on the model at or under this entity. Naming another clip cross-fades to it. */
export interface AnimationPlayer {
  /** The clip. With none, the model keeps its pose. Default: `null`. */
  clip: Handle | null;
  /** How far it has played. Write it to seek. A new clip starts from its beginning, unless this is written too. In s. At least 0. Default: `0.0`. */
  time: number;
  /** Multiplies its rate. 0 pauses it, and a negative one plays it backwards. Default: `1.0`. */
  speed: number;
  /** Whether it starts again at its end. Otherwise it holds its last pose. Default: `true`. */
  looping: boolean;
  /** How long the cross-fade to a new clip takes. In s. At least 0. Default: `0.2`. */
  fade: number;
  /** When it advances. Default: `"fixed"`. */
  cadence: 'fixed' | 'frame';
}
/** Plays a clip on the model at or under this entity. Naming another clip cross-fades to it. */
export const AnimationPlayer: Component<AnimationPlayer, 'AnimationPlayer', Handle | null> = typeNamed('component', 'oriel.AnimationPlayer');

/** Plays an animation graph on the model at or under this entity. */
export interface Animator {
  /** The graph. With none, the model keeps its pose. Default: `null`. */
  graph: Handle | null;
  /** Multiplies the rate of its states and fades. 0 pauses it. At least 0. Default: `1.0`. */
  speed: number;
  /** When it advances. Default: `"fixed"`. */
  cadence: 'fixed' | 'frame';
  /** The parameters that have been set. The rest have their defaults. Default: `[]`. */
  names: ReadonlyArray<string>;
  /** Their values. A flag is 0 or 1. Default: `[]`. */
  values: ReadonlyArray<number>;
  /** States to go to when it next advances, whatever the transitions say. Default: `[]`. */
  next: ReadonlyArray<string>;
  /** How long the cross-fade to those takes. In s. At least 0. Default: `0.2`. */
  fade: number;
  /** Kept by the engine: the state that each layer is in. Default: `[]`. */
  states: ReadonlyArray<string>;
}
/** Plays an animation graph on the model at or under this entity. */
export const Animator: Component<Animator, 'Animator', Handle | null> = typeNamed('component', 'oriel.Animator');

/** A glowing rectangle, which lights what is in front of it. It is not drawn itself. */
export interface AreaLight {
  /** Its colour. At least 0. Default: `[1.0,1.0,1.0,1.0]`. */
  color: m.Color;
  /** How bright it looks. A ceiling panel is about 3,000, a screen 200. In cd/m2. At least 0. Default: `10000.0`. */
  luminance: number;
  /** Its level side. The `Transform`'s scale does not change it. In m. At least 0. Default: `1.0`. */
  width: number;
  /** Its other side. In m. At least 0. Default: `1.0`. */
  height: number;
  /** Its light fades to nothing this far from its middle. In m. At least 0. Default: `20.0`. */
  range: number;
  /** The way that it faces. It turns with the `Transform`. Default: `[0.0,0.0,-1.0]`. */
  direction: m.Vec3;
}
/** A glowing rectangle, which lights what is in front of it. It is not drawn itself. */
export const AreaLight: Component<AreaLight, 'AreaLight'> = typeNamed('component', 'oriel.AreaLight');

/** Moves the exposure from the camera's `ev100` to what the picture needs, as an eye does. */
export interface AutoExposure {
  /** How much brighter than middle grey the typical surface is shown. In EV. At least -10. At most 10. Default: `0.0`. */
  compensation: number;
  /** The lowest exposure value, below which the dark stays dark. In EV. At least -30. At most 30. Default: `-4.0`. */
  minEv100: number;
  /** The highest. It wins if it is below the lowest. In EV. At least -30. At most 30. Default: `18.0`. */
  maxEv100: number;
  /** The time to get 63% of the way to brighter light. In s. At least 0. Default: `0.4`. */
  toBright: number;
  /** Likewise to dimmer light. In s. At least 0. Default: `1.5`. */
  toDark: number;
}
/** Moves the exposure from the camera's `ev100` to what the picture needs, as an eye does. */
export const AutoExposure: Component<AutoExposure, 'AutoExposure'> = typeNamed('component', 'oriel.AutoExposure');

/** A bar that is partly filled, such as one of health. */
export interface Bar {
  /** How much is filled, from 0 to 1. Default: `1.0`. */
  value: number;
  /** The colour of that part. Default: `[0.06124607,0.63759696,0.20507872,1.0]`. */
  color: m.Color;
}
/** A bar that is partly filled, such as one of health. */
export const Bar: Component<Bar, 'Bar'> = typeNamed('component', 'oriel.Bar');

/** Makes bright things glow, by spreading a share of all light over its surroundings. */
export interface Bloom {
  /** The share that is spread. At least 0. At most 1. Default: `0.08`. */
  intensity: number;
  /** How far: 0 is a tight halo, and 1 a veil over the whole picture. At least 0. At most 1. Default: `0.65`. */
  spread: number;
  /** Only exposed light above this is spread. 1 is white. At least 0. Default: `0.0`. */
  threshold: number;
}
/** Makes bright things glow, by spreading a share of all light over its surroundings. */
export const Bloom: Component<Bloom, 'Bloom'> = typeNamed('component', 'oriel.Bloom');

/** A control that looks like a button, around the element's `Text` and children. A `Panel` or a nine-slice `Image` gives it another look. */
export interface Button {
}
/** A control that looks like a button, around the element's `Text` and children. A `Panel` or a nine-slice `Image` gives it another look. */
export const Button: Component<Button, 'Button'> = typeNamed('component', 'oriel.Button');

/** Looks along its `Transform`'s -Z. Active cameras are drawn by rising priority, and each hides those that it covers. */
export interface Camera {
  /** Its lens. Default: `"perspective"`. */
  projection: 'perspective' | 'orthographic';
  /** The full vertical angle of a perspective lens. In deg. At least 0.001. At most 179. Default: `45.0`. */
  fovDegrees: number;
  /** The full height that an orthographic lens sees. In m. At least 0.000000001. Default: `10.0`. */
  height: number;
  /** Nothing nearer is drawn. In m. At least 0. Default: `0.1`. */
  near: number;
  /** Nothing farther is drawn. In m. At least 0. Default: `1000.0`. */
  far: number;
  /** Exposure at ISO 100; one more halves the light. 15 suits full sun, 10 a dull day, 5 a room. In EV. At least -30. At most 30. Default: `10.0`. */
  ev100: number;
  /** The curve from exposed light to the display. Default: `"neutral"`. */
  tonemap: 'neutral' | 'aces' | 'linear' | 'agx';
  /** What shows where there is no object and no `Sky`. At least 0. Default: `[0.01,0.012,0.016,1.0]`. */
  background: m.Color;
  /** Whether it may be shown. Default: `true`. */
  active: boolean;
  /** Ranks it among active cameras. Default: `0`. */
  priority: number;
}
/** Looks along its `Transform`'s -Z. Active cameras are drawn by rising priority, and each hides those that it covers. */
export const Camera: Component<Camera, 'Camera', 'perspective' | 'orthographic'> = typeNamed('component', 'oriel.Camera');

/** Makes an entity a character, which needs no `RigidBody` or `Collider`. It slides along walls, climbs slopes and steps, rides moving bodies and pushes dynamic ones. Up is +Y. The game turns it through its `Transform`, and writing the position there teleports it. */
export interface CharacterController {
  /** Set all but Y to walk, and Y to jump. Gravity changes Y, and a floor or a ceiling sets it to zero. In m/s. Default: `[0.0,0.0,0.0]`. */
  velocity: m.Vec3;
  /** A further move, such as an animation's. The next step makes it, and sets it to zero. In m. Default: `[0.0,0.0,0.0]`. */
  displacement: m.Vec3;
  /** Of its capsule, which stands on the entity's position. A collider on this entity replaces the capsule. In m. At least 0. Default: `0.35`. */
  radius: number;
  /** Of its capsule, from tip to tip. In m. At least 0. Default: `1.8`. */
  height: number;
  /** The steepest ground that it can stand on and walk up. In °. At least 0. At most 89. Default: `50.0`. */
  maxSlopeDegrees: number;
  /** The highest step that it walks up, and the deepest that it walks down without falling. In m. At least 0. Default: `0.35`. */
  stepHeight: number;
  /** How much of gravity it feels. Default: `1.0`. */
  gravityScale: number;
  /** How hard it can push a dynamic body. In N. At least 0. Default: `300.0`. */
  pushForce: number;
  /** Whether it falls through colliders that are `oneWay`. Default: `false`. */
  drops: boolean;
  /** Kept by the engine: whether it stands on something. Default: `false`. */
  grounded: boolean;
  /** Kept by the engine: the collider that it stands on. Default: `null`. */
  ground: Entity | null;
  /** Kept by the engine: how fast it really moved in the last step, apart from being carried. In m/s. Default: `[0.0,0.0,0.0]`. */
  actualVelocity: m.Vec3;
}
/** Makes an entity a character, which needs no `RigidBody` or `Collider`. It slides along walls, climbs slopes and steps, rides moving bodies and pushes dynamic ones. Up is +Y. The game turns it through its `Transform`, and writing the position there teleports it. */
export const CharacterController: Component<CharacterController, 'CharacterController'> = typeNamed('component', 'oriel.CharacterController');

/** Makes an entity a character in the XY plane, which needs no `RigidBody2d` or `Collider2d`. It slides along walls, climbs slopes and steps, rides moving bodies and pushes dynamic ones. Up is +Y. The game turns it through its `Transform`, and writing the position there teleports it. */
export interface CharacterController2d {
  /** Set all but Y to walk, and Y to jump. Gravity changes Y, and a floor or a ceiling sets it to zero. In m/s. Default: `[0.0,0.0]`. */
  velocity: m.Vec2;
  /** A further move, such as an animation's. The next step makes it, and sets it to zero. In m. Default: `[0.0,0.0]`. */
  displacement: m.Vec2;
  /** Of its capsule, which stands on the entity's position. A collider on this entity replaces the capsule. In m. At least 0. Default: `0.35`. */
  radius: number;
  /** Of its capsule, from tip to tip. In m. At least 0. Default: `1.8`. */
  height: number;
  /** The steepest ground that it can stand on and walk up. In °. At least 0. At most 89. Default: `50.0`. */
  maxSlopeDegrees: number;
  /** The highest step that it walks up, and the deepest that it walks down without falling. In m. At least 0. Default: `0.35`. */
  stepHeight: number;
  /** How much of gravity it feels. Default: `1.0`. */
  gravityScale: number;
  /** How hard it can push a dynamic body. In N. At least 0. Default: `300.0`. */
  pushForce: number;
  /** Whether it falls through colliders that are `oneWay`. Default: `false`. */
  drops: boolean;
  /** Kept by the engine: whether it stands on something. Default: `false`. */
  grounded: boolean;
  /** Kept by the engine: the collider that it stands on. Default: `null`. */
  ground: Entity | null;
  /** Kept by the engine: how fast it really moved in the last step, apart from being carried. In m/s. Default: `[0.0,0.0]`. */
  actualVelocity: m.Vec2;
}
/** Makes an entity a character in the XY plane, which needs no `RigidBody2d` or `Collider2d`. It slides along walls, climbs slopes and steps, rides moving bodies and pushes dynamic ones. Up is +Y. The game turns it through its `Transform`, and writing the position there teleports it. */
export const CharacterController2d: Component<CharacterController2d, 'CharacterController2d'> = typeNamed('component', 'oriel.CharacterController2d');

/** Makes an entity a child of another. Inserting it again reparents. A child is despawned with its parent. */
export interface ChildOf {
  /** The parent. Default: `null`. */
  value: Entity | null;
}
/** Makes an entity a child of another. Inserting it again reparents. A child is despawned with its parent. */
export const ChildOf: Component<ChildOf, 'ChildOf', Entity | null> = typeNamed('component', 'oriel.ChildOf');

/** An entity's children, oldest first. The World keeps it from their `ChildOf`. */
export interface Children {
  /** Default: `[]`. */
  value: ReadonlyArray<Entity | null>;
}
/** An entity's children, oldest first. The World keeps it from their `ChildOf`. */
export const Children: Component<Children, 'Children'> = typeNamed('component', 'oriel.Children');

/** A solid shape or a sensor. It belongs to the nearest `RigidBody` at or above it, and with none it is fixed. */
export interface Collider {
  /** Its form, which says what other fields count. Lengths are scaled by the entity's `Transform`. Default: `"cuboid"`. */
  shape: 'cuboid' | 'ball' | 'capsule' | 'cylinder' | 'cone' | 'bounds' | 'hull' | 'mesh' | 'heightField' | 'segments';
  /** Its whole size along each axis. In m. Default: `[1.0,1.0,1.0]`. */
  size: m.Vec3;
  /** Half of its width. In m. At least 0. Default: `0.5`. */
  radius: number;
  /** Its whole length along Y. In m. At least 0. Default: `1.0`. */
  height: number;
  /** Its mesh. With none, it has those that this entity and its descendants draw, as placed when it is made. Default: `null`. */
  mesh: Handle | null;
  /** Corners, in place of a mesh. In m. Default: `[]`. */
  points: ReadonlyArray<m.Vec3>;
  /** From -X to +X; in 3D, row after row from -Z to +Z. Default: `[]`. */
  heights: ReadonlyArray<number>;
  /** In 3D, how many `heights` make a row. With 0, the grid is square. Default: `0`. */
  columns: number;
  /** Where it is on its entity. In m. Default: `[0.0,0.0,0.0]`. */
  offset: m.Vec3;
  /** How it is turned on its entity; in 2D, anticlockwise in radians. Default: `[0.0,0.0,0.0,1.0]`. */
  rotation: m.Quat;
  /** Whether things pass through it. It still sends contact events. Default: `false`. */
  sensor: boolean;
  /** Whether it stops only what comes from above, as a platform that can be jumped through does. Default: `false`. */
  oneWay: boolean;
  /** The layers that it is on, a bit for each of 32. Default: `1`. */
  layers: number;
  /** The layers that it meets. Two colliders touch only if each has a layer in the other's mask. Default: `4294967295`. */
  mask: number;
  /** 0 is ice, and 1 is rubber. Two that touch use their mean. At least 0. Default: `0.5`. */
  friction: number;
  /** The share of speed that a bounce keeps. Two that touch use the greater. At least 0. At most 1. Default: `0.0`. */
  restitution: number;
}
/** A solid shape or a sensor. It belongs to the nearest `RigidBody` at or above it, and with none it is fixed. */
export const Collider: Component<Collider, 'Collider', 'cuboid' | 'ball' | 'capsule' | 'cylinder' | 'cone' | 'bounds' | 'hull' | 'mesh' | 'heightField' | 'segments'> = typeNamed('component', 'oriel.Collider');

/** A solid shape or a sensor in the XY plane. It belongs to the nearest `RigidBody2d` at or above it, and with none it is fixed. */
export interface Collider2d {
  /** Its form, which says what other fields count. Lengths are scaled by the entity's `Transform`. Default: `"cuboid"`. */
  shape: 'cuboid' | 'ball' | 'capsule' | 'cylinder' | 'cone' | 'bounds' | 'hull' | 'mesh' | 'heightField' | 'segments';
  /** Its whole size along each axis. In m. Default: `[1.0,1.0]`. */
  size: m.Vec2;
  /** Half of its width. In m. At least 0. Default: `0.5`. */
  radius: number;
  /** Its whole length along Y. In m. At least 0. Default: `1.0`. */
  height: number;
  /** Its mesh. With none, it has those that this entity and its descendants draw, as placed when it is made. Default: `null`. */
  mesh: Handle | null;
  /** Corners, in place of a mesh. In m. Default: `[]`. */
  points: ReadonlyArray<m.Vec2>;
  /** From -X to +X; in 3D, row after row from -Z to +Z. Default: `[]`. */
  heights: ReadonlyArray<number>;
  /** In 3D, how many `heights` make a row. With 0, the grid is square. Default: `0`. */
  columns: number;
  /** Where it is on its entity. In m. Default: `[0.0,0.0]`. */
  offset: m.Vec2;
  /** How it is turned on its entity; in 2D, anticlockwise in radians. Default: `0.0`. */
  rotation: number;
  /** Whether things pass through it. It still sends contact events. Default: `false`. */
  sensor: boolean;
  /** Whether it stops only what comes from above, as a platform that can be jumped through does. Default: `false`. */
  oneWay: boolean;
  /** The layers that it is on, a bit for each of 32. Default: `1`. */
  layers: number;
  /** The layers that it meets. Two colliders touch only if each has a layer in the other's mask. Default: `4294967295`. */
  mask: number;
  /** 0 is ice, and 1 is rubber. Two that touch use their mean. At least 0. Default: `0.5`. */
  friction: number;
  /** The share of speed that a bounce keeps. Two that touch use the greater. At least 0. At most 1. Default: `0.0`. */
  restitution: number;
}
/** A solid shape or a sensor in the XY plane. It belongs to the nearest `RigidBody2d` at or above it, and with none it is fixed. */
export const Collider2d: Component<Collider2d, 'Collider2d', 'cuboid' | 'ball' | 'capsule' | 'cylinder' | 'cone' | 'bounds' | 'hull' | 'mesh' | 'heightField' | 'segments'> = typeNamed('component', 'oriel.Collider2d');

/** Changes colours after tone mapping: their contrast and saturation, and then by a table. */
export interface ColorGrading {
  /** A `.cube` file, a volume, or a picture of N squares side by side that is N pixels high. Default: `null`. */
  lut: Handle | null;
  /** How much of the table's change is made. At least 0. At most 1. Default: `1.0`. */
  strength: number;
  /** 1 leaves it as it is. At least 0. At most 4. Default: `1.0`. */
  contrast: number;
  /** 0 is grey, and 1 leaves it as it is. Under `DisplayP3`, more may go past sRGB. At least 0. At most 4. Default: `1.0`. */
  saturation: number;
}
/** Changes colours after tone mapping: their contrast and saturation, and then by a table. */
export const ColorGrading: Component<ColorGrading, 'ColorGrading', Handle | null> = typeNamed('component', 'oriel.ColorGrading');

/** Lets an element be clicked and have the focus. A `Button`, a `Slider` and a `TextField` bring one. */
export interface Control {
  /** Without this it is dimmed, and does nothing. Default: `true`. */
  enabled: boolean;
  /** Whether keys and gamepads work it. Set it to move the focus here, as soon as the element is shown. Default: `false`. */
  focused: boolean;
  /** Kept by the engine: whether the mouse is over it. */
  readonly hovered: boolean;
  /** Kept by the engine: whether it is being held down. */
  readonly pressed: boolean;
  /** Kept by the engine: whether its `focused` has taken effect. */
  readonly active: boolean;
}
/** Lets an element be clicked and have the focus. A `Button`, a `Slider` and a `TextField` bring one. */
export const Control: Component<Control, 'Control'> = typeNamed('component', 'oriel.Control');

/** Draws the scene around it into a cube, which materials then read in place of `texture`. */
export interface CubeCamera {
  /** The cube texture that it stands in for. It gives exposed light along the world's axes, with mip levels. Default: `null`. */
  texture: Handle | null;
  /** The texels along a face, rounded up to a power of two. At least 16. At most 1024. Default: `128`. */
  resolution: number;
  /** Nothing nearer is drawn. In m. At least 0.0001. Default: `0.1`. */
  near: number;
  /** Nothing farther is drawn. In m. At least 0. Default: `100.0`. */
  far: number;
  /** The layers that it sees, a bit for each. Default: `4294967295`. */
  layers: number;
  /** When it is drawn again. Default: `"onChange"`. */
  update: 'once' | 'onChange' | 'continuous';
  /** Change this to have it drawn again. Default: `0`. */
  revision: number;
}
/** Draws the scene around it into a cube, which materials then read in place of `texture`. */
export const CubeCamera: Component<CubeCamera, 'CubeCamera', Handle | null> = typeNamed('component', 'oriel.CubeCamera');

/** Blurs what is out of focus, as the lens of a 35 mm camera with this field of view would. */
export interface DepthOfField {
  /** How far ahead things are sharp. In m. At least 0.001. Default: `5.0`. */
  distance: number;
  /** The focal length over the aperture. Half as much is twice the blur. At least 0.001. Default: `0.5`. */
  fStop: number;
  /** The largest radius of blur, as a fraction of the picture's height. At least 0. At most 0.1. Default: `0.02`. */
  maxBlur: number;
}
/** Blurs what is out of focus, as the lens of a 35 mm camera with this field of view would. */
export const DepthOfField: Component<DepthOfField, 'DepthOfField'> = typeNamed('component', 'oriel.DepthOfField');

/** Light from so far away that its rays are parallel, such as the sun's. */
export interface DirectionalLight {
  /** Points from the light into the scene, and turns with its `Transform`. Its length does not matter. Default: `[0.0,0.0,-1.0]`. */
  direction: m.Vec3;
  /** Its colour. At least 0. Default: `[1.0,1.0,1.0,1.0]`. */
  color: m.Color;
  /** The light on a surface that faces it. Full sun is about 100,000. In lx. At least 0. Default: `4000.0`. */
  illuminance: number;
}
/** Light from so far away that its rays are parallel, such as the sun's. */
export const DirectionalLight: Component<DirectionalLight, 'DirectionalLight'> = typeNamed('component', 'oriel.DirectionalLight');

/** Hides an entity from every query that does not name `Disabled`. */
export interface Disabled {
}
/** Hides an entity from every query that does not name `Disabled`. */
export const Disabled: Component<Disabled, 'Disabled'> = typeNamed('component', 'oriel.Disabled');

/** On the main camera, asks for Display-P3 in place of sRGB. The report's `effects` say whether that was granted. */
export interface DisplayP3 {
}
/** On the main camera, asks for Display-P3 in place of sRGB. The report's `effects` say whether that was granted. */
export const DisplayP3: Component<DisplayP3, 'DisplayP3'> = typeNamed('component', 'oriel.DisplayP3');

/** Bends the picture as a wide lens does. Picking and labels follow. */
export interface Distortion {
  /** Above 0 it is a barrel, whose middle is magnified by this much more than 1. Below, it is a pincushion. At least -0.25. At most 1. Default: `0.2`. */
  amount: number;
}
/** Bends the picture as a wide lens does. Picking and labels follow. */
export const Distortion: Component<Distortion, 'Distortion'> = typeNamed('component', 'oriel.Distortion');

/** Light from every direction: an HDR picture, or else a gradient. A World uses one. */
export interface EnvironmentLight {
  /** An equirectangular `.hdr` file. With one, the three colours are not used. Default: `null`. */
  map: Handle | null;
  /** The colour straight up. At least 0. Default: `[0.3,0.5,1.0,1.0]`. */
  zenith: m.Color;
  /** The colour at the horizon. At least 0. Default: `[0.9,0.95,1.0,1.0]`. */
  horizon: m.Color;
  /** The colour straight down. At least 0. Default: `[0.25,0.23,0.2,1.0]`. */
  ground: m.Color;
  /** How bright a value of 1 is. In cd/m2. At least 0. Default: `600.0`. */
  luminance: number;
  /** Turns it about +Y. In rad. Default: `0.0`. */
  rotation: number;
}
/** Light from every direction: an HDR picture, or else a gradient. A World uses one. */
export const EnvironmentLight: Component<EnvironmentLight, 'EnvironmentLight', Handle | null> = typeNamed('component', 'oriel.EnvironmentLight');

/** Flies by WASD, the left stick or an axis called `move`, with E and Q or the triggers for up and down, and Shift for haste. Dragging, the right stick or an axis called `look` turns it. */
export interface FlyCamera {
  /** How fast it flies. In m/s. At least 0. Default: `5.0`. */
  speed: number;
  /** How many times faster it is with Shift. At least 0. Default: `4.0`. */
  boost: number;
  /** How strongly input turns it. At least 0. Default: `1.0`. */
  sensitivity: number;
  /** Whose input it takes. Default: `0`. */
  player: number;
}
/** Flies by WASD, the left stick or an axis called `move`, with E and Q or the triggers for up and down, and Shift for haste. Dragging, the right stick or an axis called `look` turns it. */
export const FlyCamera: Component<FlyCamera, 'FlyCamera'> = typeNamed('component', 'oriel.FlyCamera');

/** Fog that thickens with distance and thins with height. It is lit by the environment and the suns, without shadows. On a camera it is that camera's; on any other entity, every camera's. */
export interface Fog {
  /** At `height`, a length `d` of it lets `exp(-density * d)` through. In 1/m. At least 0. At most 1000. Default: `0.01`. */
  density: number;
  /** Its density falls by `exp(-falloff)` with each metre of height. With 0 it is the same everywhere. In 1/m. At least 0. At most 100. Default: `0.05`. */
  falloff: number;
  /** Where it has its `density`. In m. Default: `0.0`. */
  height: number;
  /** There is none nearer to the eye. In m. At least 0. Default: `0.0`. */
  start: number;
  /** The share of the light that it scatters. The rest is absorbed. At least 0. Default: `[1.0,1.0,1.0,1.0]`. */
  color: m.Color;
  /** Its own light, where it is thick. With a black `color`, this is just what it looks like. In cd/m2. At least 0. Default: `[0.0,0.0,0.0,1.0]`. */
  glow: m.Color;
  /** Above 0 it is brighter towards a light, and below 0 away from one. At least -0.95. At most 0.95. Default: `0.3`. */
  anisotropy: number;
  /** How much of it shows in front of the background, which is as distant as the camera's `far`. At least 0. At most 1. Default: `1.0`. */
  sky: number;
}
/** Fog that thickens with distance and thins with height. It is lit by the environment and the suns, without shadows. On a camera it is that camera's; on any other entity, every camera's. */
export const Fog: Component<Fog, 'Fog'> = typeNamed('component', 'oriel.Fog');

/** Stays behind a target, and in front of any wall. Dragging, the right stick or an axis called `look` turns it. */
export interface FollowCamera {
  /** What it follows. With none, it stays where it is. Default: `null`. */
  target: Entity | null;
  /** How far above the target's position it looks. In m. Default: `1.5`. */
  height: number;
  /** How far it is from there, with nothing in the way. In m. At least 0. Default: `6.0`. */
  distance: number;
  /** How far to the left of -Z it looks. Turn the player's input by this about Y, so that forward is into the picture. In rad. Default: `0.0`. */
  yaw: number;
  /** How far down it looks. In rad. Default: `0.35`. */
  pitch: number;
  /** The least pitch. In rad. Default: `-0.5`. */
  minPitch: number;
  /** The greatest. In rad. Default: `1.3`. */
  maxPitch: number;
  /** How far behind a moving target it trails. In s. At least 0. Default: `0.1`. */
  lag: number;
  /** How far it keeps from fixed and kinematic colliders. In m. At least 0. Default: `0.25`. */
  radius: number;
  /** The layers of the colliders that it keeps out of. Default: `4294967295`. */
  mask: number;
  /** How strongly input turns it. With 0, it ignores input. At least 0. Default: `1.0`. */
  sensitivity: number;
  /** Whose input it takes. Default: `0`. */
  player: number;
  /** Kept by the engine: the target that it last saw. Default: `null`. */
  followed: Entity | null;
  /** Kept by the engine: where that was. In m. Default: `[0.0,0.0,0.0]`. */
  seen: m.Vec3;
  /** Kept by the engine: how far it trails. In m. Default: `[0.0,0.0,0.0]`. */
  trail: m.Vec3;
  /** Kept by the engine: how far walls have pushed it in. In m. Default: `0.0`. */
  pushed: number;
}
/** Stays behind a target, and in front of any wall. Dragging, the right stick or an axis called `look` turns it. */
export const FollowCamera: Component<FollowCamera, 'FollowCamera', Entity | null> = typeNamed('component', 'oriel.FollowCamera');

/** Smooths the steps that it finds in the finished picture. It is the cheapest, and the least true. */
export interface Fxaa {
}
/** Smooths the steps that it finds in the finished picture. It is the cheapest, and the least true. */
export const Fxaa: Component<Fxaa, 'Fxaa'> = typeNamed('component', 'oriel.Fxaa');

/** An entity's place in the world, worked out from its `Transform` and its ancestors' before and after each fixed step, and after `Startup` and `Update`. */
export interface GlobalTransform {
  /** World from local, as columns: the X, Y and Z axes, then the position. */
  readonly matrix: ReadonlyArray<number>;
}
/** An entity's place in the world, worked out from its `Transform` and its ancestors' before and after each fixed step, and after `Startup` and `Update`. */
export const GlobalTransform: Component<GlobalTransform, 'GlobalTransform'> = typeNamed('component', 'oriel.GlobalTransform');

/** Has a camera draw once, and hold that picture until it is asked for another. */
export interface HeldPicture {
  /** Change this to ask. Default: `0`. */
  requests: number;
}
/** Has a camera draw once, and hold that picture until it is asked for another. */
export const HeldPicture: Component<HeldPicture, 'HeldPicture'> = typeNamed('component', 'oriel.HeldPicture');

/** A texture in an element. By itself it has a unit for each texel. */
export interface Image {
  /** The texture. Default: `null`. */
  texture: Handle | null;
  /** Multiplies it. Default: `[1.0,1.0,1.0,1.0]`. */
  color: m.Color;
  /** How it fills a box of another shape. Default: `"contain"`. */
  fit: 'contain' | 'cover' | 'stretch';
  /** Makes it a nine-slice panel: the left, top, right and bottom edges that keep their size as the rest stretches. In texels. At least 0. Default: `[0.0,0.0,0.0,0.0]`. */
  slice: m.Vec4;
  /** The x, y, width and height of the part to show. With no width, it is all shown. In texels. At least 0. Default: `[0.0,0.0,0.0,0.0]`. */
  region: m.Vec4;
  /** Of its corners. In units. At least 0. Default: `0.0`. */
  radius: number;
  /** Whether enlarged texels stay square. Default: `false`. */
  pixelated: boolean;
}
/** A texture in an element. By itself it has a unit for each texel. */
export const Image: Component<Image, 'Image', Handle | null> = typeNamed('component', 'oriel.Image');

/** Draws this entity's mesh once for each row, in place of once at the entity. Rows are relative to the entity. */
export interface Instances {
  /** Where each row is. There are as many rows as positions. In m. Default: `[]`. */
  positions: ReadonlyArray<m.Vec3>;
  /** How each is turned. Rows past the end are not. Default: `[]`. */
  rotations: ReadonlyArray<m.Quat>;
  /** The size of each. Rows past the end have 1. Default: `[]`. */
  scales: ReadonlyArray<m.Vec3>;
}
/** Draws this entity's mesh once for each row, in place of once at the entity. Rows are relative to the entity. */
export const Instances: Component<Instances, 'Instances'> = typeNamed('component', 'oriel.Instances');

/** Joins the nearest `RigidBody` at or above this entity to another. For several joints, give a body children. */
export interface Joint {
  /** What it leaves free. Default: `"fixed"`. */
  kind: 'fixed' | 'hinge' | 'ball' | 'slider' | 'rope' | 'spring';
  /** The body at its other end. With none, that end is fixed to the world. Default: `null`. */
  other: Entity | null;
  /** Where it is, in this entity's space. In m. Default: `[0.0,0.0,0.0]`. */
  anchor: m.Vec3;
  /** What it turns about or slides along, in this entity's space. Default: `[0.0,1.0,0.0]`. */
  axis: m.Vec3;
  /** Where its other end is, in the space of `other`, or of the world. Give it for a rope or a spring. In m. Default: `[0.0,0.0,0.0]`. */
  otherAnchor: m.Vec3;
  /** How this entity is turned relative to `other` when the joint's angles are zero. Default: `[0.0,0.0,0.0,1.0]`. */
  restRotation: m.Quat;
  /** While false, the next step takes `restRotation` and, but for a rope or a spring, `otherAnchor` from where the two bodies are, and sets this. Default: `false`. */
  attached: boolean;
  /** Whether `min`, `max` and `swing` count. Default: `false`. */
  limited: boolean;
  /** Its least angle in radians or, for a slider, distance in metres. Default: `0.0`. */
  min: number;
  /** Its greatest. Default: `0.0`. */
  max: number;
  /** How far a ball's axis may lean each way. In rad. At least 0. At most 3.15. Default: `0.0`. */
  swing: number;
  /** A rope's or a spring's. In m. At least 0. Default: `1.0`. */
  length: number;
  /** The angle or distance that `stiffness` draws a hinge or a slider to, and the twist of a ball. Default: `0.0`. */
  target: number;
  /** Force for each metre, or torque for each radian, from its target or length. At least 0. Default: `0.0`. */
  stiffness: number;
  /** Force or torque for each unit of speed. At least 0. Default: `0.0`. */
  damping: number;
  /** How fast a motor drives a hinge or a slider, in radians or metres a second. Default: `0.0`. */
  motorSpeed: number;
  /** The motor's greatest torque or force. With 0 there is no motor; with one, `stiffness` does not count. At least 0. Default: `0.0`. */
  motorForce: number;
  /** Whether the two bodies also collide. Default: `false`. */
  collide: boolean;
}
/** Joins the nearest `RigidBody` at or above this entity to another. For several joints, give a body children. */
export const Joint: Component<Joint, 'Joint', 'fixed' | 'hinge' | 'ball' | 'slider' | 'rope' | 'spring'> = typeNamed('component', 'oriel.Joint');

/** Joins the nearest `RigidBody2d` at or above this entity to another. For several joints, give a body children. */
export interface Joint2d {
  /** What it leaves free. Default: `"fixed"`. */
  kind: 'fixed' | 'hinge' | 'ball' | 'slider' | 'rope' | 'spring';
  /** The body at its other end. With none, that end is fixed to the world. Default: `null`. */
  other: Entity | null;
  /** Where it is, in this entity's space. In m. Default: `[0.0,0.0]`. */
  anchor: m.Vec2;
  /** What it turns about or slides along, in this entity's space. Default: `[0.0,1.0]`. */
  axis: m.Vec2;
  /** Where its other end is, in the space of `other`, or of the world. Give it for a rope or a spring. In m. Default: `[0.0,0.0]`. */
  otherAnchor: m.Vec2;
  /** How this entity is turned relative to `other` when the joint's angles are zero. Default: `0.0`. */
  restRotation: number;
  /** While false, the next step takes `restRotation` and, but for a rope or a spring, `otherAnchor` from where the two bodies are, and sets this. Default: `false`. */
  attached: boolean;
  /** Whether `min`, `max` and `swing` count. Default: `false`. */
  limited: boolean;
  /** Its least angle in radians or, for a slider, distance in metres. Default: `0.0`. */
  min: number;
  /** Its greatest. Default: `0.0`. */
  max: number;
  /** How far a ball's axis may lean each way. In rad. At least 0. At most 3.15. Default: `0.0`. */
  swing: number;
  /** A rope's or a spring's. In m. At least 0. Default: `1.0`. */
  length: number;
  /** The angle or distance that `stiffness` draws a hinge or a slider to, and the twist of a ball. Default: `0.0`. */
  target: number;
  /** Force for each metre, or torque for each radian, from its target or length. At least 0. Default: `0.0`. */
  stiffness: number;
  /** Force or torque for each unit of speed. At least 0. Default: `0.0`. */
  damping: number;
  /** How fast a motor drives a hinge or a slider, in radians or metres a second. Default: `0.0`. */
  motorSpeed: number;
  /** The motor's greatest torque or force. With 0 there is no motor; with one, `stiffness` does not count. At least 0. Default: `0.0`. */
  motorForce: number;
  /** Whether the two bodies also collide. Default: `false`. */
  collide: boolean;
}
/** Joins the nearest `RigidBody2d` at or above this entity to another. For several joints, give a body children. */
export const Joint2d: Component<Joint2d, 'Joint2d', 'fixed' | 'hinge' | 'ball' | 'slider' | 'rope' | 'spring'> = typeNamed('component', 'oriel.Joint2d');

/** On a camera, the layers that it sees; without one it sees all. On anything else, the layers that its meshes and its descendants' are in; without one they are in the first. */
export interface Layers {
  /** A bit for each of the 32 layers: 1 is the first, 2 the second, and 3 both. Default: `1`. */
  mask: number;
}
/** On a camera, the layers that it sees; without one it sees all. On anything else, the layers that its meshes and its descendants' are in; without one they are in the first. */
export const Layers: Component<Layers, 'Layers'> = typeNamed('component', 'oriel.Layers');

/** Words in the world, sharp at any distance and angle. They run along +X and are read from +Z. */
export interface Lettering {
  /** What it says. `\n` starts a line. Default: `""`. */
  value: string;
  /** The height of its font's em square. At least 0. Default: `0.25`. */
  size: number;
  /** Of `size` and `width`. In pixels, it always faces the camera. Default: `"metres"`. */
  unit: 'metres' | 'pixels';
  /** Which way it is turned. Default: `"fixed"`. */
  facing: 'fixed' | 'camera' | 'upright';
  /** Its colour. Default: `[1.0,1.0,1.0,1.0]`. */
  color: m.Color;
  /** Its font, ahead of those of the `UiTheme`. Default: `null`. */
  font: Handle | null;
  /** 400 is regular and 700 bold. It needs a variable font, as the built-in one is. At least 1. At most 1000. Default: `500`. */
  weight: number;
  /** Where its lines are in its width. `auto` centres them. Default: `"auto"`. */
  align: 'auto' | 'left' | 'center' | 'right';
  /** The point of its box that is at its entity, from 0, 0 at the bottom left to 1, 1. Default: `[0.5,0.5]`. */
  pivot: m.Vec2;
  /** Longer lines are broken; 0 breaks none. At least 0. Default: `0.0`. */
  width: number;
  /** From one line to the next, as a multiple of `size`. At least 0.1. At most 10. Default: `1.25`. */
  lineHeight: number;
  /** The width of a rim around its letters, as a share of `size`. At least 0. At most 0.25. Default: `0.0`. */
  outline: number;
  /** The rim's colour. Default: `[0.0,0.0,0.0,1.0]`. */
  outlineColor: m.Color;
  /** Whether it shows through what stands before it. Default: `false`. */
  through: boolean;
}
/** Words in the world, sharp at any distance and angle. They run along +X and are read from +Z. */
export const Lettering: Component<Lettering, 'Lettering', string> = typeNamed('component', 'oriel.Lettering');

/** Says how soon meshes give way to their coarser levels. One that is on no camera is for all that have none. */
export interface LevelOfDetail {
  /** Multiplies the coverage of each level. At 2 they come at half the distance, and at 0 never. At least 0. At most 1000. Default: `1.0`. */
  bias: number;
}
/** Says how soon meshes give way to their coarser levels. One that is on no camera is for all that have none. */
export const LevelOfDetail: Component<LevelOfDetail, 'LevelOfDetail'> = typeNamed('component', 'oriel.LevelOfDetail');

/** Known light, which takes the place of the environment's on matte surfaces near it. */
export interface LightProbe {
  /** Red, green and blue on a surface whose normal in the world is (x, y, z): spherical harmonics, as factors of 1, x, y, z, xy, yz, zx, x² - y² and 3z² - 1. One to nine of them; one is light that is the same from all sides. In lx. Default: `[[1000.0,1000.0,1000.0]]`. */
  irradiance: ReadonlyArray<m.Vec3>;
  /** It counts fully within half of this, and not at all beyond. In m. At least 0.001. Default: `5.0`. */
  radius: number;
}
/** Known light, which takes the place of the environment's on matte surfaces near it. */
export const LightProbe: Component<LightProbe, 'LightProbe'> = typeNamed('component', 'oriel.LightProbe');

/** An object of a Tiled map. Its entity is at the object's own position, and turned as that is. */
export interface MapObject {
  /** Its class, or else its tile's. Default: `""`. */
  class: string;
  /** The number by which other objects' properties name it. Default: `0`. */
  id: number;
  /** What it is. Default: `"rectangle"`. */
  shape: 'rectangle' | 'ellipse' | 'point' | 'polygon' | 'polyline' | 'tile' | 'text';
  /** Its width and height. In m. Default: `[0.0,0.0]`. */
  size: m.Vec2;
  /** Its outline or its line, on its entity. A point has none. In m. Default: `[]`. */
  points: ReadonlyArray<m.Vec2>;
  /** Its custom properties and its tile's, as the text of a JSON object. A text's words are in `text`. Default: `""`. */
  properties: string;
}
/** An object of a Tiled map. Its entity is at the object's own position, and turned as that is. */
export const MapObject: Component<MapObject, 'MapObject', string> = typeNamed('component', 'oriel.MapObject');

/** Replaces one parameter of a material, for everything that is drawn with it. It may be on any entity. */
export interface MaterialOverride {
  /** The material. Default: `null`. */
  material: Handle | null;
  /** The parameter's name, such as `baseColor`. Default: `""`. */
  parameter: string;
  /** One to four numbers, or none for a texture. Default: `[]`. */
  value: ReadonlyArray<number>;
  /** For a texture parameter, the texture. Default: `null`. */
  texture: Handle | null;
}
/** Replaces one parameter of a material, for everything that is drawn with it. It may be on any entity. */
export const MaterialOverride: Component<MaterialOverride, 'MaterialOverride', Handle | null> = typeNamed('component', 'oriel.MaterialOverride');

/** Materials for named slots of this entity's mesh. They come before its `MeshRenderer`'s material and the mesh's own. */
export interface MaterialSlots {
  /** The slots' names, each once. Default: `[]`. */
  slots: ReadonlyArray<string>;
  /** One material for each. Default: `[]`. */
  materials: ReadonlyArray<Handle | null>;
}
/** Materials for named slots of this entity's mesh. They come before its `MeshRenderer`'s material and the mesh's own. */
export const MaterialSlots: Component<MaterialSlots, 'MaterialSlots'> = typeNamed('component', 'oriel.MaterialSlots');

/** This entity's own values for numeric parameters of its materials. They cost no extra draw. */
export interface MaterialValues {
  /** The parameters' names, each once. Default: `[]`. */
  parameters: ReadonlyArray<string>;
  /** For each parameter, one to four numbers. Default: `[]`. */
  values: ReadonlyArray<ReadonlyArray<number>>;
  /** Whether each parameter has numbers for every row of this entity's `Instances`, one row after another. Default: `false`. */
  perRow: boolean;
}
/** This entity's own values for numeric parameters of its materials. They cost no extra draw. */
export const MaterialValues: Component<MaterialValues, 'MaterialValues'> = typeNamed('component', 'oriel.MaterialValues');

/** Chooses one of a glTF model's material variants, for this entity's mesh and its descendants'. */
export interface MaterialVariant {
  /** The variant's name. Empty for the model's own materials. Default: `""`. */
  name: string;
}
/** Chooses one of a glTF model's material variants, for this entity's mesh and its descendants'. */
export const MaterialVariant: Component<MaterialVariant, 'MaterialVariant', string> = typeNamed('component', 'oriel.MaterialVariant');

/** Draws a mesh at this entity's place. */
export interface MeshRenderer {
  /** The mesh. Default: `null`. */
  mesh: Handle | null;
  /** The material for all of it. With none, each part has the mesh's own, or else a plain light grey. Default: `null`. */
  material: Handle | null;
}
/** Draws a mesh at this entity's place. */
export const MeshRenderer: Component<MeshRenderer, 'MeshRenderer', Handle | null> = typeNamed('component', 'oriel.MeshRenderer');

/** A promise about whether an entity moves. A broken one is reported once, and the entity is still drawn right. */
export interface Mobility {
  /** The promise. Default: `"movable"`. */
  kind: 'movable' | 'static' | 'stationary';
}
/** A promise about whether an entity moves. A broken one is reported once, and the entity is still drawn right. */
export const Mobility: Component<Mobility, 'Mobility', 'movable' | 'static' | 'stationary'> = typeNamed('component', 'oriel.Mobility');

/** Blends the morph targets of this entity's mesh. */
export interface MorphWeights {
  /** One for each target, usually from 0 to 1. Those past the end are 0. Default: `[]`. */
  weights: ReadonlyArray<number>;
}
/** Blends the morph targets of this entity's mesh. */
export const MorphWeights: Component<MorphWeights, 'MorphWeights'> = typeNamed('component', 'oriel.MorphWeights');

/** Smooths the edges of meshes, with four samples in each pixel. */
export interface Msaa {
}
/** Smooths the edges of meshes, with four samples in each pixel. */
export const Msaa: Component<Msaa, 'Msaa'> = typeNamed('component', 'oriel.Msaa');

/** Makes the game one that rooms can share, and says what they share. A room reads it once, after `Startup`. */
export interface Multiplayer {
  /** The most players in a room. At least 1. At most 63. Default: `8`. */
  capacity: number;
  /** What goes out of each `Replicated` entity beside its name and parent: `Health`, or one field as `Health.value`. Default: `["Transform"]`. */
  components: ReadonlyArray<string>;
  /** The resources that go out, written likewise. Default: `[]`. */
  resources: ReadonlyArray<string>;
  /** The events that a client may send. The server fills in a field called `player`. Default: `[]`. */
  clientEvents: ReadonlyArray<string>;
  /** The events that the server sends. Default: `[]`. */
  serverEvents: ReadonlyArray<string>;
  /** How many ticks lie between two states that go out. At least 1. At most 60. Default: `3`. */
  sendInterval: number;
  /** How far behind the newest state a client shows what it does not own. In s. At least 0. At most 1. Default: `0.1`. */
  delay: number;
  /** What `f32` numbers, vectors and colours are rounded to a multiple of. At least 0.000001. Default: `0.001`. */
  precision: number;
  /** A `position` that changes by more between two states jumps, and is not blended. In m. At least 0. Default: `4.0`. */
  leap: number;
  /** How long the seat of a player who dropped is kept. In s. At least 0. Default: `30.0`. */
  resumeSeconds: number;
}
/** Makes the game one that rooms can share, and says what they share. A room reads it once, after `Startup`. */
export const Multiplayer: Component<Multiplayer, 'Multiplayer'> = typeNamed('component', 'oriel.Multiplayer');

/** What an entity is called. Its path is its ancestors' names and its own, joined by `/`. */
export interface Name {
  /** The name. Default: `""`. */
  value: string;
}
/** What an entity is called. Its path is its ancestors' names and its own, joined by `/`. */
export const Name: Component<Name, 'Name', string> = typeNamed('component', 'oriel.Name');

/** Walks its entity across a navigation mesh, round other agents. It sets the velocity of its `CharacterController` if it has one, and otherwise moves its `Transform`. */
export interface NavAgent {
  /** Where it is to go, in the world and in turn. Each but the last is dropped as it gets there. With none it stands. In m. Default: `[]`. */
  destinations: ReadonlyArray<m.Vec3>;
  /** Whether a destination that it gets to goes to the end of the list, so that it never stops. Default: `false`. */
  patrol: boolean;
  /** An entity to chase, in place of its destinations. Default: `null`. */
  target: Entity | null;
  /** How fast it walks. In m/s. At least 0. Default: `3.0`. */
  speed: number;
  /** How fast its velocity can change. In m/s². At least 0.001. Default: `20.0`. */
  acceleration: number;
  /** How fast it turns its -Z to where it is going. With 0 it does not. In rad/s. At least 0. Default: `10.0`. */
  turnSpeed: number;
  /** How far short of its goal it stops. In m. At least 0. Default: `0.0`. */
  stoppingDistance: number;
  /** The room that it keeps from other agents. That from walls is the `agentRadius` of its `NavSurface`. In m. At least 0.001. Default: `0.4`. */
  radius: number;
  /** How far its entity's position is above the ground. In m. Default: `0.0`. */
  elevation: number;
  /** The entity whose `NavSurface` it walks on; with none, the nearest. Default: `null`. */
  surface: Entity | null;
  /** Whether it moves its entity. If not, it only gives `velocity`, and others still go round it. Default: `true`. */
  moves: boolean;
  /** Kept by the engine: how it is getting on. Default: `"idle"`. */
  state: 'idle' | 'moving' | 'arrived' | 'blocked' | 'lost';
  /** Kept by the engine: how it is moving, or wants to, on the level. In m/s. Default: `[0.0,0.0,0.0]`. */
  velocity: m.Vec3;
  /** Kept by the engine: the corners that are ahead of it, and its end. In m. Default: `[]`. */
  route: ReadonlyArray<m.Vec3>;
  /** Kept by the engine: the goal that its route was found for. In m. Default: `[0.0,0.0,0.0]`. */
  plannedFor: m.Vec3;
  /** Kept by the engine: whether its route gets there. Default: `false`. */
  complete: boolean;
}
/** Walks its entity across a navigation mesh, round other agents. It sets the velocity of its `CharacterController` if it has one, and otherwise moves its `Transform`. */
export const NavAgent: Component<NavAgent, 'NavAgent'> = typeNamed('component', 'oriel.NavAgent');

/** Leaves this entity and its descendants out of navigation meshes. */
export interface NavIgnore {
}
/** Leaves this entity and its descendants out of navigation meshes. */
export const NavIgnore: Component<NavIgnore, 'NavIgnore'> = typeNamed('component', 'oriel.NavIgnore');

/** Has cooking bake a navigation mesh from the scene file that it is in: from its meshes, models and colliders, but for those that move. The mesh then moves with this entity. */
export interface NavSurface {
  /** Cooking fills this in. If it is given, nothing is baked. Default: `null`. */
  mesh: Handle | null;
  /** How far the mesh keeps from walls and drops. In m. At least 0.01. At most 100. Default: `0.4`. */
  agentRadius: number;
  /** The lowest ceiling that can be walked under. In m. At least 0.01. At most 100. Default: `1.8`. */
  agentHeight: number;
  /** The highest step that can be walked up or down. In m. At least 0. At most 100. Default: `0.35`. */
  stepHeight: number;
  /** The steepest ground that can be walked on. In °. At least 0. At most 85. Default: `45.0`. */
  maxSlopeDegrees: number;
  /** How finely the scene is looked at. With 0 it is a third of `agentRadius`, or up to all of it in a large scene. In m. At least 0. At most 100. Default: `0.0`. */
  cellSize: number;
  /** The size of a box about this entity, outside which nothing is baked. A side of 0 has no end. In m. At least 0. Default: `[0.0,0.0,0.0]`. */
  size: m.Vec3;
  /** Whether only what has a `Collider` counts, so that grass and the like need no `NavIgnore`. Default: `false`. */
  collidersOnly: boolean;
}
/** Has cooking bake a navigation mesh from the scene file that it is in: from its meshes, models and colliders, but for those that move. The mesh then moves with this entity. */
export const NavSurface: Component<NavSurface, 'NavSurface', Handle | null> = typeNamed('component', 'oriel.NavSurface');

/** Circles a point. Dragging, the right stick or an axis called `look` turns it; the right or middle button pans; the wheel or the triggers zoom. */
export interface OrbitCamera {
  /** What `focus` is measured from. With none, that is the origin. Default: `null`. */
  target: Entity | null;
  /** The point that it looks at. In m. Default: `[0.0,0.0,0.0]`. */
  focus: m.Vec3;
  /** How far it is from that. In m. At least 0. Default: `6.0`. */
  distance: number;
  /** The nearest that it comes. In m. At least 0. Default: `0.1`. */
  minDistance: number;
  /** The furthest that it goes. In m. At least 0. Default: `1000.0`. */
  maxDistance: number;
  /** How far to the left of -Z it looks. In rad. Default: `0.0`. */
  yaw: number;
  /** How far down it looks. In rad. Default: `0.4`. */
  pitch: number;
  /** How strongly input moves it. With 0, it ignores input. At least 0. Default: `1.0`. */
  sensitivity: number;
  /** Whose input it takes. Default: `0`. */
  player: number;
}
/** Circles a point. Dragging, the right stick or an axis called `look` turns it; the right or middle button pans; the wheel or the triggers zoom. */
export const OrbitCamera: Component<OrbitCamera, 'OrbitCamera', Entity | null> = typeNamed('component', 'oriel.OrbitCamera');

/** Draws a line round this entity's meshes and its descendants'. A `Portal` or an `hdr` target shows none. */
export interface Outline {
  /** Its colour, which is not lit or tone mapped. At least 0. Default: `[1.0,0.45,0.02,1.0]`. */
  color: m.Color;
  /** Its width. In px. At least 0. At most 32. Default: `3.0`. */
  width: number;
  /** Whether it also goes round what is hidden behind other things. Default: `false`. */
  through: boolean;
}
/** Draws a line round this entity's meshes and its descendants'. A `Portal` or an `hdr` target shows none. */
export const Outline: Component<Outline, 'Outline'> = typeNamed('component', 'oriel.Outline');

/** A rounded box behind an element. The game does not get a click on it. */
export interface Panel {
  /** Its colour. Default: `[0.00699541,0.009721218,0.019382361,0.9]`. */
  color: m.Color;
  /** Of its corners. One that fills the screen has none, nor a border or a shadow. In units. At least 0. Default: `20.0`. */
  radius: number;
  /** The width of its rim, which lies inside it. In units. At least 0. Default: `1.0`. */
  border: number;
  /** The rim's colour. Default: `[1.0,1.0,1.0,0.1]`. */
  borderColor: m.Color;
  /** How far its shadow spreads. Only an element of the screen, or an anchored one, casts it. In units. At least 0. Default: `24.0`. */
  shadow: number;
}
/** A rounded box behind an element. The game does not get a click on it. */
export const Panel: Component<Panel, 'Panel'> = typeNamed('component', 'oriel.Panel');

/** Has this entity's sprite or tile layer scroll more slowly, or faster, than the world. Only its picture moves. */
export interface Parallax {
  /** 1 scrolls with the world, 0.5 half as fast, and 0 stays on the screen. Default: `[1.0,1.0]`. */
  factor: m.Vec2;
  /** The point of the entity that a camera must be over to see it at its own place. In m. Default: `[0.0,0.0]`. */
  origin: m.Vec2;
  /** Whether a sprite repeats for ever along X, and along Y. Default: `[false,false]`. */
  repeat: ReadonlyArray<boolean>;
}
/** Has this entity's sprite or tile layer scroll more slowly, or faster, than the world. Only its picture moves. */
export const Parallax: Component<Parallax, 'Parallax'> = typeNamed('component', 'oriel.Parallax');

/** Plays a particle effect where its entity is. */
export interface ParticlePlayer {
  /** A `*.particles.json`. Default: `null`. */
  effect: Handle | null;
  /** Whether it emits. An effect that ends clears it, and setting it again plays that from its start. Default: `true`. */
  playing: boolean;
  /** The fixed steps that it has played for. Set it to 0 to start over. Default: `0`. */
  tick: number;
  /** Multiplies each emitter's rate. At least 0. Default: `1.0`. */
  rate: number;
  /** How many particles each emitter gives at the next tick, playing or not. It then goes back to 0. Default: `0`. */
  emit: number;
  /** Whether its entity is despawned once it has stopped and its last particle has died. Default: `false`. */
  despawn: boolean;
  /** The names of the effect's parameters that it sets, each once. Default: `[]`. */
  parameters: ReadonlyArray<string>;
  /** For each of those, one to four numbers. Default: `[]`. */
  values: ReadonlyArray<ReadonlyArray<number>>;
  /** The ticks since it could last emit, counted until its particles have died. Default: `0`. */
  quiet: number;
  /** How many of its ticks it has lost while it was culled. */
  readonly lost: number;
  /** For each emitter, the part of a particle that it owes. */
  readonly owed: ReadonlyArray<number>;
}
/** Plays a particle effect where its entity is. */
export const ParticlePlayer: Component<ParticlePlayer, 'ParticlePlayer', Handle | null> = typeNamed('component', 'oriel.ParticlePlayer');

/** A line through points, which things can follow or bend along. It moves with its entity. */
export interface Path {
  /** What it passes through, in its entity's space: 2 to 10,000 of them. In m. Default: `[]`. */
  points: ReadonlyArray<m.Vec3>;
  /** Whether it curves through them. If not, it goes straight from each to the next. Default: `true`. */
  smooth: boolean;
  /** Whether it goes on from the last point to the first. Default: `false`. */
  closed: boolean;
  /** How far it is rolled at each point, clockwise as seen along it. Empty for none. In rad. Default: `[]`. */
  twists: ReadonlyArray<number>;
  /** Which way is up where it starts, before any twist. Default: `[0.0,1.0,0.0]`. */
  up: m.Vec3;
  /** Whether that stays up all along it, as on a road. If not, it is carried round each bend, as through a loop. Default: `true`. */
  upright: boolean;
}
/** A line through points, which things can follow or bend along. It moves with its entity. */
export const Path: Component<Path, 'Path'> = typeNamed('component', 'oriel.Path');

/** Moves its entity along a `Path`, in each fixed step. */
export interface PathFollower {
  /** The entity that has the `Path`; with none, this one's parent. Default: `null`. */
  path: Entity | null;
  /** How far along it is. In m. Default: `0.0`. */
  distance: number;
  /** How fast it goes. If negative, it goes backwards. In m/s. Default: `1.0`. */
  speed: number;
  /** How much further to go in the next step, forwards or backwards. That step sets it to 0. In m. Default: `0.0`. */
  advance: number;
  /** What it does at an end. Default: `"loop"`. */
  ends: 'loop' | 'pingPong' | 'clamp';
  /** How it turns. Default: `"full"`. */
  turn: 'full' | 'level' | 'none';
  /** Whether it moves its entity: a dynamic body or a character through physics, and any other by its `Transform`. If not, it only gives the desired pose. Default: `true`. */
  moves: boolean;
  /** Whether `pingPong` has it on its way back, and so turned about. Default: `false`. */
  returning: boolean;
  /** Whether `clamp` holds it at the end that it is heading for. */
  readonly finished: boolean;
  /** Where the path has it, in the world. In m. */
  readonly desiredPosition: m.Vec3;
  /** How the path has it turned, in the world. */
  readonly desiredRotation: m.Quat;
}
/** Moves its entity along a `Path`, in each fixed step. */
export const PathFollower: Component<PathFollower, 'PathFollower', Entity | null> = typeNamed('component', 'oriel.PathFollower');

/** Makes this entity's `EnvironmentLight` a clear sky, lit by the brightest `DirectionalLight`. The same air dims and reddens every directional light, so a day and a night are one light that turns. */
export interface PhysicalSky {
  /** How much dust and mist there is: 0 on a mountain, 1 on a clear day, 10 over a city. At least 0. At most 50. Default: `1.0`. */
  haze: number;
  /** The colour of the ground, below the horizon. At least 0. At most 1. Default: `[0.25,0.23,0.2,1.0]`. */
  ground: m.Color;
  /** The sky's own light, which is all that is left at night. In cd/m2. At least 0. Default: `[1.0,1.5,3.0,1.0]`. */
  night: m.Color;
  /** Multiplies the sky's light, but not the sun's. The Earth's has 1. At least 0. At most 1000. Default: `1.0`. */
  brightness: number;
}
/** Makes this entity's `EnvironmentLight` a clear sky, lit by the brightest `DirectionalLight`. The same air dims and reddens every directional light, so a day and a night are one light that turns. */
export const PhysicalSky: Component<PhysicalSky, 'PhysicalSky'> = typeNamed('component', 'oriel.PhysicalSky');

/** How this World's physics runs, in 3D and in 2D. Without one, it has the defaults. */
export interface PhysicsSettings {
  /** How fast things fall. 2D uses its X and Y. In m/s². Default: `[0.0,-9.81,0.0]`. */
  gravity: m.Vec3;
  /** Parts of each fixed step. More make stacks and joints stiffer, and cost more. At least 1. At most 64. Default: `4`. */
  substeps: number;
  /** Whether to draw the outline of every collider, as physics has it. Default: `false`. */
  showColliders: boolean;
}
/** How this World's physics runs, in 3D and in 2D. Without one, it has the defaults. */
export const PhysicsSettings: Component<PhysicsSettings, 'PhysicsSettings'> = typeNamed('component', 'oriel.PhysicsSettings');

/** Gives a camera the effects that a `*.pipeline.json` lists, in that order, and no others. */
export interface Pipeline {
  /** The asset. An effect that it lists has its component's settings, or else the defaults. Default: `null`. */
  asset: Handle | null;
}
/** Gives a camera the effects that a `*.pipeline.json` lists, in that order, and no others. */
export const Pipeline: Component<Pipeline, 'Pipeline', Handle | null> = typeNamed('component', 'oriel.Pipeline');

/** Makes a camera orthographic, with no tone mapping, and shows each texel of pixel art as a whole number of pixels: the most that still shows `Camera.height`, and at least one. Its picture moves in whole pixels. */
export interface PixelCamera {
  /** The art's texels in a metre. At least 0.001. Default: `16.0`. */
  pixelsPerUnit: number;
}
/** Makes a camera orthographic, with no tone mapping, and shows each texel of pixel art as a whole number of pixels: the most that still shows `Camera.height`, and at least one. Its picture moves in whole pixels. */
export const PixelCamera: Component<PixelCamera, 'PixelCamera'> = typeNamed('component', 'oriel.PixelCamera');

/** Kept by the engine: what an `AnimationPlayer` or an `Animator` is blending. Each list has an item for each clip or state that is playing or fading out, oldest first. */
export interface Playback {
  /** An `Animator`'s graph. Default: `null`. */
  graph: Handle | null;
  /** Their layers in that graph. Default: `[]`. */
  layers: ReadonlyArray<number>;
  /** Their states in those layers. Default: `[]`. */
  states: ReadonlyArray<number>;
  /** An `AnimationPlayer`'s clips. Default: `[]`. */
  clips: ReadonlyArray<Handle | null>;
  /** How far each has played: seconds of a clip, or lengths of a state. Default: `[]`. */
  times: ReadonlyArray<number>;
  /** Those of a layer add up to 1. Default: `[]`. */
  weights: ReadonlyArray<number>;
  /** How long each takes to fade in. In s. Default: `[]`. */
  fades: ReadonlyArray<number>;
  /** The rate of each clip. Default: `[]`. */
  speeds: ReadonlyArray<number>;
  /** Whether each clip loops. Default: `[]`. */
  loops: ReadonlyArray<boolean>;
  /** The player's `time` as the engine last left it. In s. Default: `0.0`. */
  time: number;
  /** A digest of the pose that was last written, which is not written again. Default: `0`. */
  pose: number;
}
/** Kept by the engine: what an `AnimationPlayer` or an `Animator` is blending. Each list has an item for each clip or state that is playing or fading out, oldest first. */
export const Playback: Component<Playback, 'Playback', Handle | null> = typeNamed('component', 'oriel.Playback');

/** Discs or squares that face the camera. */
export interface PointCloud {
  /** In its entity's space. Default: `[]`. */
  points: ReadonlyArray<m.Vec3>;
  /** A factor on `color` for each point, or none. Default: `[]`. */
  colors: ReadonlyArray<m.Color>;
  /** A mesh whose points are drawn too, with their vertex colours. Default: `null`. */
  mesh: Handle | null;
  /** How wide each is, whatever its entity's scale. At least 0. Default: `8.0`. */
  size: number;
  /** Of `size`. Default: `"pixels"`. */
  unit: 'metres' | 'pixels';
  /** Their colour. Default: `[1.0,1.0,1.0,1.0]`. */
  color: m.Color;
  /** Whether they are discs, and not squares. Default: `true`. */
  round: boolean;
  /** Whether they show through what stands before them. Default: `false`. */
  through: boolean;
}
/** Discs or squares that face the camera. */
export const PointCloud: Component<PointCloud, 'PointCloud'> = typeNamed('component', 'oriel.PointCloud');

/** Light from one point, the same in every direction. */
export interface PointLight {
  /** Its colour. At least 0. Default: `[1.0,1.0,1.0,1.0]`. */
  color: m.Color;
  /** Its lux at one metre. A household bulb is about 100, a floodlight 10,000. In cd. At least 0. Default: `10000.0`. */
  intensity: number;
  /** Its light fades to nothing here. A shorter range is cheaper. In m. At least 0. Default: `20.0`. */
  range: number;
}
/** Light from one point, the same in every direction. */
export const PointLight: Component<PointLight, 'PointLight'> = typeNamed('component', 'oriel.PointLight');

/** A wide line through some points, which always faces the camera. */
export interface Polyline {
  /** In its entity's space. Default: `[]`. */
  points: ReadonlyArray<m.Vec3>;
  /** A factor on `color` for each point, or none. Default: `[]`. */
  colors: ReadonlyArray<m.Color>;
  /** Whether the last point is joined to the first. Default: `false`. */
  closed: boolean;
  /** A mesh whose lines are drawn too, with their vertex colours. Default: `null`. */
  mesh: Handle | null;
  /** How wide it is, whatever its entity's scale. At least 0. Default: `4.0`. */
  width: number;
  /** Of `width`. Default: `"pixels"`. */
  unit: 'metres' | 'pixels';
  /** Its colour. Default: `[1.0,1.0,1.0,1.0]`. */
  color: m.Color;
  /** The shape of its corners. Default: `"round"`. */
  join: 'round' | 'miter' | 'bevel';
  /** The shape of its ends. Default: `"round"`. */
  cap: 'round' | 'square' | 'butt';
  /** Whether it shows through what stands before it. Default: `false`. */
  through: boolean;
}
/** A wide line through some points, which always faces the camera. */
export const Polyline: Component<Polyline, 'Polyline'> = typeNamed('component', 'oriel.Polyline');

/** Draws to this entity's `RenderTarget` what the main camera would see through a `builtin:quad` here: a reflection, or the view out of `exit`. */
export interface Portal {
  /** The entity that it leads out of, on the side of its +Z. With none, it is a mirror. Default: `null`. */
  exit: Entity | null;
}
/** Draws to this entity's `RenderTarget` what the main camera would see through a `builtin:quad` here: a reflection, or the view out of `exit`. */
export const Portal: Component<Portal, 'Portal', Entity | null> = typeNamed('component', 'oriel.Portal');

/** Gives a joint and its descendants to physics, as bodies held together by ball joints. */
export interface Ragdoll {
  /** What holds the joints. By default, the nearest scene instance, player or animator at or above this entity. Default: `null`. */
  model: Entity | null;
  /** The uppermost joint that falls, by its name or an end of its path. By default, this entity. Default: `""`. */
  root: string;
  /** How much of the pose is the bodies'. They are made when it rises above 0, and despawned at 0. At least 0. At most 1. Default: `1.0`. */
  weight: number;
  /** Half of a bone's width, in the world. A bone that is shorter than this has no body. In m. At least 0. Default: `0.08`. */
  radius: number;
  /** Of all of its bodies, which share it evenly. In kg. At least 0. Default: `60.0`. */
  mass: number;
  /** What they start with, in the world. In m/s. Default: `[0.0,0.0,0.0]`. */
  velocity: m.Vec3;
  /** How far a bone may lean each way from its pose. In rad. At least 0. At most 3. Default: `0.8`. */
  swing: number;
  /** How far it may turn each way about its length. In rad. At least 0. At most 3. Default: `0.4`. */
  twist: number;
  /** How hard each bone is drawn to the clips' pose as that changes. With 0, it is limp. In N·m/rad. At least 0. Default: `0.0`. */
  stiffness: number;
  /** Whether the root stays with the clips, so that only what hangs from it is loose. Default: `false`. */
  pinned: boolean;
  /** The collision layers that its bodies are on. Default: `2147483648`. */
  layers: number;
  /** Those that they meet. By default, all but their own. Default: `2147483647`. */
  mask: number;
  /** Kept by the engine: its bodies, the root's first. Default: `[]`. */
  bodies: ReadonlyArray<Entity | null>;
}
/** Gives a joint and its descendants to physics, as bodies held together by ball joints. */
export const Ragdoll: Component<Ragdoll, 'Ragdoll', Entity | null> = typeNamed('component', 'oriel.Ragdoll');

/** Kept by the engine, on a body that a `Ragdoll` made. */
export interface RagdollBody {
  /** The entity with the `Ragdoll`. Default: `null`. */
  ragdoll: Entity | null;
  /** The joint that it moves. Default: `null`. */
  joint: Entity | null;
}
/** Kept by the engine, on a body that a `Ragdoll` made. */
export const RagdollBody: Component<RagdollBody, 'RagdollBody', Entity | null> = typeNamed('component', 'oriel.RagdollBody');

/** Draws the scene around it, and lights what is in its box with that, in place of the environment. */
export interface ReflectionProbe {
  /** The sides of its box, which is centred on it and turns and scales with its `Transform`. In m. At least 0.001. Default: `[10.0,10.0,10.0]`. */
  size: m.Vec3;
  /** How far outside the box it fades away. In m. At least 0. Default: `1.0`. */
  blend: number;
  /** Whether what it sees is taken to be on the walls of its box, so that reflections in a room line up. Default: `true`. */
  boxProjection: boolean;
  /** The texels along a face, rounded up to a power of two. All probes get the most that any asks for. At least 64. At most 512. Default: `128`. */
  resolution: number;
  /** Nothing nearer is drawn. In m. At least 0.0001. Default: `0.1`. */
  near: number;
  /** Nothing farther is drawn. In m. At least 0. Default: `100.0`. */
  far: number;
  /** The layers that it sees, a bit for each. Default: `4294967295`. */
  layers: number;
  /** When it is drawn again. Default: `"onChange"`. */
  update: 'once' | 'onChange' | 'continuous';
  /** Change this to have it drawn again. Default: `0`. */
  revision: number;
}
/** Draws the scene around it, and lights what is in its box with that, in place of the environment. */
export const ReflectionProbe: Component<ReflectionProbe, 'ReflectionProbe'> = typeNamed('component', 'oriel.ReflectionProbe');

/** Runs a game's own passes on the GPU, with buffers that are this entity's own. */
export interface RenderFeature {
  /** A `*.feature.json`. Default: `null`. */
  program: Handle | null;
  /** Whether its passes run. One that has steps starts from zeros when it is active again. Default: `true`. */
  active: boolean;
  /** Lower runs sooner. Below 0, it draws under sprites and blended surfaces. Default: `0`. */
  order: number;
  /** The names of the numeric parameters that it sets, each once. Default: `[]`. */
  parameters: ReadonlyArray<string>;
  /** For each of those, one to four numbers. Default: `[]`. */
  values: ReadonlyArray<ReadonlyArray<number>>;
  /** What the game has extracted from the World, which its shaders read with `oriel::data`. */
  readonly data: ReadonlyArray<number>;
  /** Whether its next step is held back, because no camera saw its bounds and its program asks for that. */
  readonly culled: boolean;
}
/** Runs a game's own passes on the GPU, with buffers that are this entity's own. */
export const RenderFeature: Component<RenderFeature, 'RenderFeature', Handle | null> = typeNamed('component', 'oriel.RenderFeature');

/** A picture that cameras draw to in place of the screen. Its entity is its identity: spawn one to create it, change its size to resize it, and despawn it to free it. */
export interface RenderTarget {
  /** Any flat texture. Materials that name it show this picture in its place. Default: `null`. */
  texture: Handle | null;
  /** Its width. In px. At least 1. At most 8192. Default: `512`. */
  width: number;
  /** Its height. In px. At least 1. At most 8192. Default: `512`. */
  height: number;
  /** Whether it holds light that is not tone mapped, as a mirror's must. A `Portal`'s always does. Default: `false`. */
  hdr: boolean;
}
/** A picture that cameras draw to in place of the screen. Its entity is its identity: spawn one to create it, change its size to resize it, and despawn it to free it. */
export const RenderTarget: Component<RenderTarget, 'RenderTarget', Handle | null> = typeNamed('component', 'oriel.RenderTarget');

/** The server of a room owns this entity's state, and sends it to the clients. */
export interface Replicated {
  /** The player whose client predicts it, counting from 1; 0 for nobody. At most 63. Default: `0`. */
  owner: number;
  /** Whether only its owner and its `audience` are told that it exists. Default: `false`. */
  private: boolean;
  /** The other players who see it while it is `private`. Only the server knows them. Default: `[]`. */
  audience: ReadonlyArray<number>;
}
/** The server of a room owns this entity's state, and sends it to the clients. */
export const Replicated: Component<Replicated, 'Replicated'> = typeNamed('component', 'oriel.Replicated');

/** Kept by the engine, on a joint that a ragdoll, IK or a spring has moved. */
export interface Reshaped {
  /** Its position before the stages, and after. In m. Default: `[[0.0,0.0,0.0],[0.0,0.0,0.0]]`. */
  positions: ReadonlyArray<m.Vec3>;
  /** Likewise, its rotation. Default: `[[0.0,0.0,0.0,1.0],[0.0,0.0,0.0,1.0]]`. */
  rotations: ReadonlyArray<m.Quat>;
  /** When the stages run. Default: `"fixed"`. */
  cadence: 'fixed' | 'frame';
  /** Whether their work has been undone since. Default: `false`. */
  undone: boolean;
}
/** Kept by the engine, on a joint that a ragdoll, IK or a spring has moved. */
export const Reshaped: Component<Reshaped, 'Reshaped'> = typeNamed('component', 'oriel.Reshaped');

/** Makes an entity one rigid thing. Its shape is its own `Collider` and those of its descendants. */
export interface RigidBody {
  /** What moves it. Default: `"dynamic"`. */
  kind: 'dynamic' | 'kinematic' | 'fixed';
  /** Shared among its colliders by their size. In kg. At least 0. Default: `1.0`. */
  mass: number;
  /** In world space. Physics keeps that of a dynamic body up to date. In m/s. Default: `[0.0,0.0,0.0]`. */
  velocity: m.Vec3;
  /** Likewise, how fast it turns, anticlockwise. In rad/s. Default: `[0.0,0.0,0.0]`. */
  angularVelocity: m.Vec3;
  /** Pushes its centre of mass in every step, until it is set to zero. In N. Default: `[0.0,0.0,0.0]`. */
  force: m.Vec3;
  /** Turns it in every step, until it is set to zero. In N·m. Default: `[0.0,0.0,0.0]`. */
  torque: m.Vec3;
  /** Pushes its centre of mass once. The next step sets it to zero. In N·s. Default: `[0.0,0.0,0.0]`. */
  impulse: m.Vec3;
  /** Turns it once. The next step sets it to zero. In N·m·s. Default: `[0.0,0.0,0.0]`. */
  angularImpulse: m.Vec3;
  /** How much of gravity it feels. Default: `1.0`. */
  gravityScale: number;
  /** How fast it loses velocity, as to air. In 1/s. At least 0. Default: `0.0`. */
  damping: number;
  /** How fast it loses angular velocity. In 1/s. At least 0. Default: `0.05`. */
  angularDamping: number;
  /** For each of the world's axes, whether forces cannot move it along that. Default: `[false,false,false]`. */
  lockPosition: ReadonlyArray<boolean>;
  /** Whether forces cannot turn it: in 3D, about each of the world's axes. Default: `[false,false,false]`. */
  lockRotation: ReadonlyArray<boolean>;
  /** Whether it is swept against moving bodies, as a bullet needs. Any fast body is swept against fixed ones. Default: `false`. */
  continuous: boolean;
  /** Kept by the engine: whether it has come to rest, and so costs nothing. Default: `false`. */
  sleeping: boolean;
}
/** Makes an entity one rigid thing. Its shape is its own `Collider` and those of its descendants. */
export const RigidBody: Component<RigidBody, 'RigidBody', 'dynamic' | 'kinematic' | 'fixed'> = typeNamed('component', 'oriel.RigidBody');

/** Makes an entity one rigid thing in the XY plane. Its shape is its own `Collider2d` and those of its descendants. */
export interface RigidBody2d {
  /** What moves it. Default: `"dynamic"`. */
  kind: 'dynamic' | 'kinematic' | 'fixed';
  /** Shared among its colliders by their size. In kg. At least 0. Default: `1.0`. */
  mass: number;
  /** In world space. Physics keeps that of a dynamic body up to date. In m/s. Default: `[0.0,0.0]`. */
  velocity: m.Vec2;
  /** Likewise, how fast it turns, anticlockwise. In rad/s. Default: `0.0`. */
  angularVelocity: number;
  /** Pushes its centre of mass in every step, until it is set to zero. In N. Default: `[0.0,0.0]`. */
  force: m.Vec2;
  /** Turns it in every step, until it is set to zero. In N·m. Default: `0.0`. */
  torque: number;
  /** Pushes its centre of mass once. The next step sets it to zero. In N·s. Default: `[0.0,0.0]`. */
  impulse: m.Vec2;
  /** Turns it once. The next step sets it to zero. In N·m·s. Default: `0.0`. */
  angularImpulse: number;
  /** How much of gravity it feels. Default: `1.0`. */
  gravityScale: number;
  /** How fast it loses velocity, as to air. In 1/s. At least 0. Default: `0.0`. */
  damping: number;
  /** How fast it loses angular velocity. In 1/s. At least 0. Default: `0.05`. */
  angularDamping: number;
  /** For each of the world's axes, whether forces cannot move it along that. Default: `[false,false]`. */
  lockPosition: ReadonlyArray<boolean>;
  /** Whether forces cannot turn it: in 3D, about each of the world's axes. Default: `false`. */
  lockRotation: boolean;
  /** Whether it is swept against moving bodies, as a bullet needs. Any fast body is swept against fixed ones. Default: `false`. */
  continuous: boolean;
  /** Kept by the engine: whether it has come to rest, and so costs nothing. Default: `false`. */
  sleeping: boolean;
}
/** Makes an entity one rigid thing in the XY plane. Its shape is its own `Collider2d` and those of its descendants. */
export const RigidBody2d: Component<RigidBody2d, 'RigidBody2d', 'dynamic' | 'kinematic' | 'fixed'> = typeNamed('component', 'oriel.RigidBody2d');

/** Takes the travel out of one joint's clips, and gives it to this entity, which also has the player or animator. */
export interface RootMotion {
  /** The joint's name, or an end of its path. By default, the uppermost whose position is animated. Default: `""`. */
  joint: string;
  /** Whether rising and falling are taken too. Default: `false`. */
  vertical: boolean;
  /** Whether turning about this entity's Y axis is taken too. Default: `false`. */
  turning: boolean;
  /** Whether this entity's `Transform` is moved. Otherwise the game moves it, by `velocity` and `turn`. Default: `true`. */
  apply: boolean;
  /** Kept by the engine: how fast the clips travelled when they last advanced, in the world. In m/s. Default: `[0.0,0.0,0.0]`. */
  velocity: m.Vec3;
  /** Kept by the engine: how fast they turned. In rad/s. Default: `0.0`. */
  turn: number;
}
/** Takes the travel out of one joint's clips, and gives it to this entity, which also has the player or animator. */
export const RootMotion: Component<RootMotion, 'RootMotion', string> = typeNamed('component', 'oriel.RootMotion');

/** Spawns a scene or a model under this entity, between ticks, once it has loaded. Naming another replaces it. */
export interface SceneInstance {
  /** The scene. Default: `null`. */
  scene: Handle | null;
  /** Fields to set as it is spawned. Each is JSON such as `{"tail": {"Transform": {"scale": [2, 2, 2]}}}`. Default: `[]`. */
  overrides: ReadonlyArray<string>;
  /** Kept by the engine: the scene that it last dealt with. Default: `null`. */
  spawned: Handle | null;
  /** Kept by the engine: that scene's top entities. Default: `[]`. */
  roots: ReadonlyArray<Entity | null>;
}
/** Spawns a scene or a model under this entity, between ticks, once it has loaded. Naming another replaces it. */
export const SceneInstance: Component<SceneInstance, 'SceneInstance', Handle | null> = typeNamed('component', 'oriel.SceneInstance');

/** On a camera: surfaces in view light each other, over any number of bounces. What gives light also hides the environment, so this includes ambient occlusion. */
export interface ScreenSpaceBounce {
  /** Nothing farther from a point lights it. In m. At least 0. At most 1000000. Default: `4.0`. */
  radius: number;
  /** How deep things are taken to be. At high quality, closed meshes that are deeper are measured. In m. At least 0. At most 1000000. Default: `0.5`. */
  thickness: number;
  /** 1 is true to life. At least 0. At most 1. Default: `1.0`. */
  strength: number;
  /** How many samples it takes. Default: `"medium"`. */
  quality: 'low' | 'medium' | 'high';
}
/** On a camera: surfaces in view light each other, over any number of bounces. What gives light also hides the environment, so this includes ambient occlusion. */
export const ScreenSpaceBounce: Component<ScreenSpaceBounce, 'ScreenSpaceBounce'> = typeNamed('component', 'oriel.ScreenSpaceBounce');

/** On a camera: surfaces reflect what is in view. Where a ray finds nothing, they reflect probes and the environment. */
export interface ScreenSpaceReflections {
  /** How far a ray goes. In m. At least 0. At most 1000000. Default: `30.0`. */
  distance: number;
  /** How deep things are taken to be. At high quality, closed meshes that are deeper are measured. In m. At least 0. At most 1000000. Default: `0.5`. */
  thickness: number;
  /** Rougher surfaces send no rays. At least 0. At most 1. Default: `0.6`. */
  maxRoughness: number;
  /** How many samples it takes. Default: `"medium"`. */
  quality: 'low' | 'medium' | 'high';
}
/** On a camera: surfaces reflect what is in view. Where a ray finds nothing, they reflect probes and the environment. */
export const ScreenSpaceReflections: Component<ScreenSpaceReflections, 'ScreenSpaceReflections'> = typeNamed('component', 'oriel.ScreenSpaceReflections');

/** Clips an element's content, and lets the wheel, a drag and the focus move it. Give the element a size or a `maxSize`; otherwise it scrolls when the screen is too small for it. */
export interface Scroll {
  /** How far the content has moved left and up. The engine keeps it within the content. In units. Default: `[0.0,0.0]`. */
  offset: m.Vec2;
}
/** Clips an element's content, and lets the wheel, a drag and the focus move it. Give the element a size or a `maxSize`; otherwise it scrolls when the screen is too small for it. */
export const Scroll: Component<Scroll, 'Scroll'> = typeNamed('component', 'oriel.Scroll');

/** Makes this entity's light cast shadows: a directional, point, spot, area or environment light. */
export interface Shadows {
  /** The side of each of its maps, rounded up to a power of two from 64. With 0, it is 1,024 for a directional light, 256 for the environment and 512 for the rest. At most 2048. Default: `0`. */
  resolution: number;
  /** The radius of an edge's blur, in texels of its map. At least 0. At most 8. Default: `1.0`. */
  softness: number;
  /** How far a directional light's shadows reach from the camera, or the environment's from this entity. In m. At least 0. Default: `60.0`. */
  distance: number;
  /** How many maps a directional light has, each for a farther part of the view. At least 1. At most 4. Default: `4`. */
  cascades: number;
  /** How far to look through the picture for what is too fine for a map. 0 is off; 0.2 suits people. In m. At least 0. Default: `0.0`. */
  contact: number;
  /** Raise it if surfaces shade themselves in stripes. Lower it if shadows come loose from what casts them. At least 0. At most 16. Default: `1.0`. */
  bias: number;
}
/** Makes this entity's light cast shadows: a directional, point, spot, area or environment light. */
export const Shadows: Component<Shadows, 'Shadows'> = typeNamed('component', 'oriel.Shadows');

/** Has this entity's mesh follow the joints of its model, wherever the entity itself is. */
export interface SkinnedMesh {
  /** Names the joints by their paths, and says how the mesh is bound to them. Default: `null`. */
  skin: Handle | null;
}
/** Has this entity's mesh follow the joints of its model, wherever the entity itself is. */
export const SkinnedMesh: Component<SkinnedMesh, 'SkinnedMesh', Handle | null> = typeNamed('component', 'oriel.SkinnedMesh');

/** Draws this entity's `EnvironmentLight` as the background. */
export interface Sky {
}
/** Draws this entity's `EnvironmentLight` as the background. */
export const Sky: Component<Sky, 'Sky'> = typeNamed('component', 'oriel.Sky');

/** A control that picks a number. */
export interface Slider {
  /** The number. Default: `0.0`. */
  value: number;
  /** The number at its left end. Default: `0.0`. */
  min: number;
  /** The number at its right end. Default: `1.0`. */
  max: number;
  /** What the number moves by. With 0 a pointer moves it freely, and a key by a twentieth of the way. At least 0. Default: `0.0`. */
  step: number;
}
/** A control that picks a number. */
export const Slider: Component<Slider, 'Slider'> = typeNamed('component', 'oriel.Slider');

/** Mixes the sounds that name it, through its effects in the order of its fields. There is always one called `master`, which is what is heard; add one of that name to change it. */
export interface SoundBus {
  /** What sounds and other buses know it by. Default: `"master"`. */
  name: string;
  /** Holds every sound that it mixes, or that a bus with it as `output` does, where that has got to. Default: `false`. */
  paused: boolean;
  /** Takes away what is lower; 0 takes nothing. In Hz. At least 0. At most 20000. Default: `0.0`. */
  highPass: number;
  /** Takes away what is higher; 20,000 takes nothing. In Hz. At least 10. At most 20000. Default: `20000.0`. */
  lowPass: number;
  /** How loud each echo is beside the one before; 0 for none. At least 0. At most 0.95. Default: `0.0`. */
  echo: number;
  /** The time between echoes. In s. At least 0.01. At most 2. Default: `0.3`. */
  echoSeconds: number;
  /** The share that is reverberation: 0 for none, and 1 for a bus that others send to. At least 0. At most 1. Default: `0.0`. */
  reverb: number;
  /** How long reverberation takes to fall by 60 dB. In s. At least 0.1. At most 10. Default: `1.5`. */
  reverbSeconds: number;
  /** A factor on all that leaves it. At least 0. At most 16. Default: `1.0`. */
  volume: number;
  /** How long it takes to reach a new volume or cutoff. In s. At least 0. At most 600. Default: `0.0`. */
  fade: number;
  /** The bus that it goes on to. `master` goes to none. Default: `"master"`. */
  output: string;
  /** Other buses that get a copy. Default: `[]`. */
  sends: ReadonlyArray<string>;
  /** A factor from 0 to 16 for each of `sends`; 1 where there is none. Default: `[]`. */
  sendVolumes: ReadonlyArray<number>;
}
/** Mixes the sounds that name it, through its effects in the order of its fields. There is always one called `master`, which is what is heard; add one of that name to change it. */
export const SoundBus: Component<SoundBus, 'SoundBus', string> = typeNamed('component', 'oriel.SoundBus');

/** The ears: +X is to their right. Without one, they are the camera's. */
export interface SoundListener {
}
/** The ears: +X is to their right. Without one, they are the camera's. */
export const SoundListener: Component<SoundListener, 'SoundListener'> = typeNamed('component', 'oriel.SoundListener');

/** Plays a clip for as long as its entity has it. For a sound that needs no entity, see `Sound.play`. */
export interface SoundSource {
  /** What it plays. Another clip starts from its beginning. Default: `null`. */
  clip: Handle | null;
  /** Turning it off keeps `time`. The engine turns it off, and rewinds, at the end of a clip that does not loop. Default: `true`. */
  playing: boolean;
  /** Whether it starts again at the clip's end. Default: `false`. */
  looping: boolean;
  /** How far into the clip it is, as of the last fixed step. Write it to seek. In s. At least 0. Default: `0.0`. */
  time: number;
  /** A factor on its samples. At least 0. At most 16. Default: `1.0`. */
  volume: number;
  /** A factor on its speed: 2 is an octave higher. At least 0.0625. At most 16. Default: `1.0`. */
  pitch: number;
  /** How long it takes to start, to stop and to reach a new volume. In s. At least 0. At most 600. Default: `0.0`. */
  fade: number;
  /** The `SoundBus` that it is heard through. Default: `"master"`. */
  bus: string;
  /** Whether it comes from its entity's position. Default: `false`. */
  spatial: boolean;
  /** If it is spatial, it has its full volume within this distance, and half at twice that. In m. At least 0.001. Default: `5.0`. */
  near: number;
  /** If it is spatial, it is silent from this distance on. In m. At least 0.001. Default: `100.0`. */
  far: number;
  /** Kept by the engine: the clip that `time` is about. Default: `null`. */
  timed: Handle | null;
}
/** Plays a clip for as long as its entity has it. For a sound that needs no entity, see `Sound.play`. */
export const SoundSource: Component<SoundSource, 'SoundSource', Handle | null> = typeNamed('component', 'oriel.SoundSource');

/** Lays a chain of joints along a `Path`, rolled as the path is. */
export interface SplineIk {
  /** What holds the joints. By default, the nearest scene instance, player or animator at or above this entity. Default: `null`. */
  model: Entity | null;
  /** The first joint, by its name or an end of its path. Default: `""`. */
  root: string;
  /** The last, which is a descendant of it. Default: `""`. */
  tip: string;
  /** The entity with the `Path`. By default, this one. Default: `null`. */
  path: Entity | null;
  /** How far along the path the first joint is. In m. Default: `0.0`. */
  offset: number;
  /** Whether the joints spread out to end where the path does. Otherwise bones keep their lengths. Default: `false`. */
  stretch: boolean;
  /** The axis of each joint that is turned to the path's up. It should be across the bone. Default: `[0.0,0.0,1.0]`. */
  up: m.Vec3;
  /** Turns every joint about its bone. In rad. Default: `0.0`. */
  roll: number;
  /** Turns them further, evenly from none at the root to all of this at the tip. In rad. Default: `0.0`. */
  twist: number;
  /** How much of the pose is the solver's. At least 0. At most 1. Default: `1.0`. */
  weight: number;
}
/** Lays a chain of joints along a `Path`, rolled as the path is. */
export const SplineIk: Component<SplineIk, 'SplineIk', Entity | null> = typeNamed('component', 'oriel.SplineIk');

/** A cone of light, or a real lamp's measured beam. */
export interface SpotLight {
  /** Its colour. At least 0. Default: `[1.0,1.0,1.0,1.0]`. */
  color: m.Color;
  /** Its lux at one metre, along its axis. In cd. At least 0. Default: `10000.0`. */
  intensity: number;
  /** Its light fades to nothing here. In m. At least 0. Default: `20.0`. */
  range: number;
  /** Its axis, from the light into the scene. It turns with the `Transform`. Default: `[0.0,0.0,-1.0]`. */
  direction: m.Vec3;
  /** The angle from the axis at which it starts to fade. In rad. At least 0. At most 1.58. Default: `0.0`. */
  innerAngle: number;
  /** The angle from the axis at which it ends. In rad. At least 0. At most 1.58. Default: `0.7853982`. */
  outerAngle: number;
  /** An `.ies` file. Its candelas, times `color`, take the place of `intensity` and the cone. Default: `null`. */
  profile: Handle | null;
  /** A picture that it projects, over the square that holds its cone. Default: `null`. */
  cookie: Handle | null;
  /** Turns its profile and cookie about its axis, anticlockwise as it sees them. In rad. Default: `0.0`. */
  roll: number;
}
/** A cone of light, or a real lamp's measured beam. */
export const SpotLight: Component<SpotLight, 'SpotLight'> = typeNamed('component', 'oriel.SpotLight');

/** Lets a joint and its descendants lag behind their pose, and swing back to it. */
export interface SpringBones {
  /** What holds the joints. By default, the nearest scene instance, player or animator at or above this entity. Default: `null`. */
  model: Entity | null;
  /** The uppermost joint that swings, by its name or an end of its path. By default, this entity. Default: `""`. */
  root: string;
  /** Where a joint with no child ends, in its own space. With zero, those do not swing. Others end at their first child. In m. Default: `[0.0,0.0,0.0]`. */
  tip: m.Vec3;
  /** How hard an end is drawn to its pose, for each metre that it is from there. In 1/s². At least 0. Default: `150.0`. */
  stiffness: number;
  /** How fast it loses speed. In 1/s. At least 0. Default: `6.0`. */
  damping: number;
  /** A steady pull in the world, such as weight or wind. In m/s². Default: `[0.0,0.0,0.0]`. */
  gravity: m.Vec3;
  /** How far its ends keep from the model's `SpringCollider`s. In m. At least 0. Default: `0.0`. */
  radius: number;
  /** How much of the pose is the springs'. At least 0. At most 1. Default: `1.0`. */
  weight: number;
  /** Kept by the engine: where each bone ends, in the world. In m. Default: `[]`. */
  ends: ReadonlyArray<m.Vec3>;
  /** Kept by the engine: how fast those move. In m/s. Default: `[]`. */
  velocities: ReadonlyArray<m.Vec3>;
}
/** Lets a joint and its descendants lag behind their pose, and swing back to it. */
export const SpringBones: Component<SpringBones, 'SpringBones', Entity | null> = typeNamed('component', 'oriel.SpringBones');

/** A ball at this entity that the `SpringBones` of its model stay out of. */
export interface SpringCollider {
  /** In the world, whatever the entity's scale. In m. At least 0. Default: `0.0`. */
  radius: number;
}
/** A ball at this entity that the `SpringBones` of its model stay out of. */
export const SpringCollider: Component<SpringCollider, 'SpringCollider'> = typeNamed('component', 'oriel.SpringCollider');

/** Draws a texture, a frame of an atlas or a plain rectangle in this entity's XY plane. */
export interface Sprite {
  /** Its picture, unless it has an `atlas`. Default: `null`. */
  texture: Handle | null;
  /** The x, y, width and height of the part of `texture` to show. With no width, it is all shown. In texels. At least 0. Default: `[0.0,0.0,0.0,0.0]`. */
  region: m.Vec4;
  /** The atlas that its picture is in. Default: `null`. */
  atlas: Handle | null;
  /** Which of the atlas's frames, from 0. Default: `0`. */
  frame: number;
  /** Where it is 0, it follows from its texels: the atlas's `pixelsPerUnit` to a metre, or else 100. In m. At least 0. Default: `[0.0,0.0]`. */
  size: m.Vec2;
  /** Its point that is on the entity, from 0 at the bottom left to 1 at the top right. Default: `[0.5,0.5]`. */
  anchor: m.Vec2;
  /** Multiplies it. At least 0. Default: `[1.0,1.0,1.0,1.0]`. */
  color: m.Color;
  /** Mirrors it from left to right, about its anchor. Default: `false`. */
  flipX: boolean;
  /** Mirrors it from top to bottom, about its anchor. Default: `false`. */
  flipY: boolean;
  /** Swaps its picture's X and Y, before the other flips. With `flipX`, that is a quarter turn clockwise. Default: `false`. */
  flipDiagonal: boolean;
  /** Makes it a nine-slice panel: the left, top, right and bottom edges that keep their size as the rest stretches. In texels. At least 0. Default: `[0.0,0.0,0.0,0.0]`. */
  slice: m.Vec4;
  /** Sprites and tile layers are drawn by rising layer, and then by rising Z. Default: `0`. */
  layer: number;
  /** Whether, in its layer, it is drawn over those that are higher up, in place of going by Z. Default: `false`. */
  ySort: boolean;
  /** Whether enlarged texels stay square, whatever its atlas says. Default: `false`. */
  pixelated: boolean;
}
/** Draws a texture, a frame of an atlas or a plain rectangle in this entity's XY plane. */
export const Sprite: Component<Sprite, 'Sprite', Handle | null> = typeNamed('component', 'oriel.Sprite');

/** Sets its sprite's `frame` from a clip of its atlas, at the start of each fixed step. */
export interface SpriteAnimation {
  /** The clip's name, or nothing to leave the frame alone. Naming another starts that from its beginning. Default: `""`. */
  clip: string;
  /** 0 holds it, and below 0 it runs backwards. Default: `1.0`. */
  speed: number;
  /** How far into the clip it is. In s. Default: `0.0`. */
  time: number;
  /** Kept by the engine: whether a clip that does not loop is at its end. Default: `false`. */
  finished: boolean;
  /** Kept by the engine: the clip that `time` is of. Default: `""`. */
  playing: string;
}
/** Sets its sprite's `frame` from a clip of its atlas, at the start of each fixed step. */
export const SpriteAnimation: Component<SpriteAnimation, 'SpriteAnimation', string> = typeNamed('component', 'oriel.SpriteAnimation');

/** Smooths edges, highlights and noise, by blending each frame with those before it. */
export interface Taa {
  /** How many frames a shot is the mean of. It does not change what play costs. At least 1. At most 256. Default: `16`. */
  samples: number;
  /** The width that a pixel's samples are spread over. More is softer. In px. At least 0. At most 4. Default: `1.0`. */
  spread: number;
}
/** Smooths edges, highlights and noise, by blending each frame with those before it. */
export const Taa: Component<Taa, 'Taa'> = typeNamed('component', 'oriel.Taa');

/** Words, shaped and wrapped to the element's width. They come before its children. */
export interface Text {
  /** What it says. `\n` starts a line. Default: `""`. */
  value: string;
  /** The height of its font's em square. In units. At least 1. At most 1000. Default: `24.0`. */
  size: number;
  /** Its colour. Default: `[1.0,1.0,1.0,1.0]`. */
  color: m.Color;
  /** Its font, ahead of those of the `UiTheme`. Default: `null`. */
  font: Handle | null;
  /** 400 is regular and 700 bold. It needs a variable font, as the built-in one is. At least 1. At most 1000. Default: `500`. */
  weight: number;
  /** Where its lines are in its width. Default: `"auto"`. */
  align: 'auto' | 'left' | 'center' | 'right';
  /** Whether a line that is too long is broken. Default: `true`. */
  wrap: boolean;
  /** From one line to the next, as a multiple of `size`. At least 0.1. At most 10. Default: `1.25`. */
  lineHeight: number;
  /** The width of a rim around its letters, up to a quarter of `size`. In units. At least 0. Default: `0.0`. */
  outline: number;
  /** The rim's colour. Default: `[0.0,0.0,0.0,1.0]`. */
  outlineColor: m.Color;
  /** Whether it has a soft shadow where it lies straight on the game's picture. Default: `true`. */
  shadow: boolean;
}
/** Words, shaped and wrapped to the element's width. They come before its children. */
export const Text: Component<Text, 'Text', string> = typeNamed('component', 'oriel.Text');

/** A control that edits the element's `Text`, as one line. While it has the focus, the game gets no typing. */
export interface TextField {
  /** Shown, dimmed, while the text is empty. Default: `""`. */
  placeholder: string;
  /** The most characters that can be typed into it. At most 10000. Default: `256`. */
  maxLength: number;
  /** Kept by the engine: the bytes of UTF-8 before the caret. Past the end is the end. */
  readonly caret: number;
  /** Kept by the engine: likewise, for the other end of the selection. */
  readonly mark: number;
  /** Kept by the engine: how far the text has moved to the left. In units. */
  readonly shift: number;
  /** Kept by the engine: what an input method is putting together at the caret. */
  readonly draft: string;
}
/** A control that edits the element's `Text`, as one line. While it has the focus, the game gets no typing. */
export const TextField: Component<TextField, 'TextField', string> = typeNamed('component', 'oriel.TextField');

/** Keeps a `Collider2d` on this entity that is the outline of its solid tiles, and a child for each one-way platform. */
export interface TileCollider {
  /** Which tiles stop things. Default: `"atlas"`. */
  tiles: 'atlas' | 'all' | 'oneWay';
  /** Whether things pass through the outline. It still sends contact events. Default: `false`. */
  sensor: boolean;
  /** The physics layers that it is on, a bit for each of 32. Default: `1`. */
  layers: number;
  /** The layers that it meets. Default: `4294967295`. */
  mask: number;
  /** 0 is ice, and 1 is rubber. At least 0. Default: `0.5`. */
  friction: number;
}
/** Keeps a `Collider2d` on this entity that is the outline of its solid tiles, and a child for each one-way platform. */
export const TileCollider: Component<TileCollider, 'TileCollider', 'atlas' | 'all' | 'oneWay'> = typeNamed('component', 'oriel.TileCollider');

/** A grid of tiles in this entity's XY plane. Columns count rightwards from the entity, and rows downwards. */
export interface TileLayer {
  /** Its tile set. Default: `null`. */
  atlas: Handle | null;
  /** Of the box around a cell. A tile has the size of its texels, and stands in that box's bottom left corner. In m. At least 0. Default: `[1.0,1.0]`. */
  cellSize: m.Vec2;
  /** How cells are laid out. Default: `"orthogonal"`. */
  grid: 'orthogonal' | 'isometric' | 'staggeredRows' | 'staggeredColumns';
  /** In a staggered grid, the length of a hexagon's straight side. With 0, cells are diamonds. In m. At least 0. Default: `0.0`. */
  side: number;
  /** In a staggered grid, whether the even rows or columns are shifted, rather than the odd. Default: `false`. */
  even: boolean;
  /** Whether cells are drawn from the right, and whether from the bottom. Default: `[false,false]`. */
  reversed: ReadonlyArray<boolean>;
  /** Multiplies its tiles. At least 0. Default: `[1.0,1.0,1.0,1.0]`. */
  color: m.Color;
  /** Sprites and tile layers are drawn by rising layer, and then by rising Z. Default: `0`. */
  layer: number;
  /** The column and the row of each chunk of 16 by 16 cells, in pairs. Default: `[]`. */
  chunks: ReadonlyArray<number>;
  /** Each chunk's cells, row by row: 0 for none, or else a frame plus one, with Tiled's three bits of flips. Default: `[]`. */
  cells: ReadonlyArray<number>;
}
/** A grid of tiles in this entity's XY plane. Columns count rightwards from the entity, and rows downwards. */
export const TileLayer: Component<TileLayer, 'TileLayer', Handle | null> = typeNamed('component', 'oriel.TileLayer');

/** Kept by the engine: marks a child that is a run of a layer's one-way tiles. */
export interface TilePlatform {
}
/** Kept by the engine: marks a child that is a run of a layer's one-way tiles. */
export const TilePlatform: Component<TilePlatform, 'TilePlatform'> = typeNamed('component', 'oriel.TilePlatform');

/** A button on the screen, for a thumb. It is drawn while the first player uses the touch screen. */
export interface TouchButton {
  /** What it presses: an action of `oriel.toml`, or a key. Default: `"PadSouth"`. */
  action: string;
  /** Its middle, as a share of the picture's width and height from the top left. At least 0. At most 1. Default: `[0.86,0.76]`. */
  center: m.Vec2;
  /** As a share of the picture's shorter side. At least 0.001. At most 1. Default: `0.09`. */
  radius: number;
  /** Whether it is drawn whatever the player uses. Default: `false`. */
  always: boolean;
  /** Whether a finger is on it. */
  readonly held: boolean;
}
/** A button on the screen, for a thumb. It is drawn while the first player uses the touch screen. */
export const TouchButton: Component<TouchButton, 'TouchButton', string> = typeNamed('component', 'oriel.TouchButton');

/** A stick on the screen, for a thumb. It is drawn while the first player uses the touch screen. */
export interface TouchStick {
  /** What it moves: `LeftStick`, `RightStick`, or an axis of `oriel.toml`. Default: `"LeftStick"`. */
  axis: string;
  /** Its middle, as a share of the picture's width and height from the top left. At least 0. At most 1. Default: `[0.17,0.74]`. */
  center: m.Vec2;
  /** How far it can be pushed, as a share of the picture's shorter side. At least 0.001. At most 1. Default: `0.13`. */
  radius: number;
  /** Whether it is drawn whatever the player uses. Default: `false`. */
  always: boolean;
  /** How it is pushed: at most 1 long, with +Y up. */
  readonly value: m.Vec2;
}
/** A stick on the screen, for a thumb. It is drawn while the first player uses the touch screen. */
export const TouchStick: Component<TouchStick, 'TouchStick', string> = typeNamed('component', 'oriel.TouchStick');

/** An entity's place, relative to its parent. Right-handed, with +Y up and -Z forward. */
export interface Transform {
  /** Where it is. In m. Default: `[0.0,0.0,0.0]`. */
  position: m.Vec3;
  /** How it is turned. Default: `[0.0,0.0,0.0,1.0]`. */
  rotation: m.Quat;
  /** Its size along each of its own axes. A negative one mirrors it. Default: `[1.0,1.0,1.0]`. */
  scale: m.Vec3;
}
/** An entity's place, relative to its parent. Right-handed, with +Y up and -Z forward. */
export const Transform: Component<Transform, 'Transform'> = typeNamed('component', 'oriel.Transform');

/** Bends a limb so that its tip reaches this entity, or points at it from as near as it can get. */
export interface TwoBoneIk {
  /** What holds the joints. By default, the nearest scene instance, player or animator at or above this entity. Default: `null`. */
  model: Entity | null;
  /** The hand or the foot, by its name or an end of its path. Default: `""`. */
  tip: string;
  /** The elbow or the knee. By default, the tip's parent. Default: `""`. */
  middle: string;
  /** The shoulder or the hip. By default, the middle's parent. Default: `""`. */
  root: string;
  /** What the middle joint bends towards. With none, it keeps the side that it has. Default: `null`. */
  pole: Entity | null;
  /** Whether the tip is also turned as this entity is. Default: `false`. */
  orient: boolean;
  /** How much of the pose is the solver's. At least 0. At most 1. Default: `1.0`. */
  weight: number;
}
/** Bends a limb so that its tip reaches this entity, or points at it from as near as it can get. */
export const TwoBoneIk: Component<TwoBoneIk, 'TwoBoneIk', Entity | null> = typeNamed('component', 'oriel.TwoBoneIk');

/** An element of the UI: a box that lays out its children as a flex container does. Every other UI component brings one. An element whose parent is no element is placed on the screen. A hidden one takes no room. */
export interface Ui {
  /** Where it sits in its parent, or on the screen. Default: `"flow"`. */
  anchor: 'flow' | 'topLeft' | 'top' | 'topRight' | 'left' | 'center' | 'right' | 'bottomLeft' | 'bottom' | 'bottomRight' | 'fill';
  /** Moves it right and down, and moves nothing else but its children. In units. Default: `[0.0,0.0]`. */
  offset: m.Vec2;
  /** 0 leaves it to the content and the parent. In units. At least 0. Default: `0.0`. */
  width: number;
  /** 0 leaves it to the content and the parent. In units. At least 0. Default: `0.0`. */
  height: number;
  /** Width and height as shares of the parent's, where 1 is all. One that is above 0 replaces `width` or `height`. At least 0. Default: `[0.0,0.0]`. */
  share: m.Vec2;
  /** The least width and height. In units. At least 0. Default: `[0.0,0.0]`. */
  minSize: m.Vec2;
  /** The greatest width and height. 0 is no limit. In units. At least 0. Default: `[0.0,0.0]`. */
  maxSize: m.Vec2;
  /** Its part of the room that its parent has left over. At least 0. Default: `0.0`. */
  grow: number;
  /** Room outside it: at the left and right, and above and below. In units. Default: `[0.0,0.0]`. */
  margin: m.Vec2;
  /** Room inside it, likewise. Below 0, it is what suits its `Panel`, `Image`, `Button` or `TextField`. In units. Default: `[-1.0,-1.0]`. */
  padding: m.Vec2;
  /** Which way its children follow each other. Default: `"column"`. */
  direction: 'column' | 'row';
  /** Whether children that do not fit start another row or column. Default: `false`. */
  wrap: boolean;
  /** Room between its children. In units. At least 0. Default: `12.0`. */
  gap: number;
  /** Places its children across `direction`. Default: `"auto"`. */
  align: 'auto' | 'start' | 'center' | 'end' | 'stretch';
  /** Places its children along `direction`. Default: `"auto"`. */
  justify: 'auto' | 'start' | 'center' | 'end' | 'spaceBetween' | 'spaceEvenly';
  /** Whether what reaches outside it is cut off. Default: `false`. */
  clip: boolean;
  /** Fades it and its children. At least 0. At most 1. Default: `1.0`. */
  opacity: number;
  /** Among siblings, or on the screen, a higher one is drawn in front. Default: `0`. */
  order: number;
  /** While it is shown, it has the focus, and neither the game nor the UI behind it gets the pointer. Default: `false`. */
  modal: boolean;
}
/** An element of the UI: a box that lays out its children as a flex container does. Every other UI component brings one. An element whose parent is no element is placed on the screen. A hidden one takes no room. */
export const Ui: Component<Ui, 'Ui', 'flow' | 'topLeft' | 'top' | 'topRight' | 'left' | 'center' | 'right' | 'bottomLeft' | 'bottom' | 'bottomRight' | 'fill'> = typeNamed('component', 'oriel.Ui');

/** Keeps an element of the screen over a place in the world. It is hidden while that is behind the camera, and while its target is hidden or gone. Its `anchor` is the part of it that lies on the place: by default the bottom. */
export interface UiFollow {
  /** What it follows: by default its parent or, if it has none, its own `Transform`. Default: `null`. */
  target: Entity | null;
  /** The camera in whose view it is: by default that of the largest view. Default: `null`. */
  camera: Entity | null;
  /** From there to the place, along the world's axes. In m. Default: `[0.0,0.0,0.0]`. */
  offset: m.Vec3;
  /** It is hidden when it is farther from the camera than this. 0 is no limit. In m. At least 0. Default: `0.0`. */
  range: number;
}
/** Keeps an element of the screen over a place in the world. It is hidden while that is behind the camera, and while its target is hidden or gone. Its `anchor` is the part of it that lies on the place: by default the bottom. */
export const UiFollow: Component<UiFollow, 'UiFollow', Entity | null> = typeNamed('component', 'oriel.UiFollow');

/** The scale, fonts and colours of a World's UI. */
export interface UiTheme {
  /** How many units the picture's shorter side has. With 0, a unit is a pixel. In units. At least 0. Default: `720.0`. */
  size: number;
  /** Room between the screen's edge and what is anchored to it. In units. At least 0. Default: `24.0`. */
  margin: number;
  /** Each character comes from the first that has it: a text's own font, then these, then the built-in one. Default: `[]`. */
  fonts: ReadonlyArray<Handle | null>;
  /** The colour of what has the focus, and of the filled part of a slider. Default: `[0.043735027,0.17464739,0.8879232,1.0]`. */
  accent: m.Color;
  /** The colour of a button. Default: `[0.034339808,0.045186203,0.084376216,1.0]`. */
  control: m.Color;
  /** The corners of a button or a text field. In units. At least 0. Default: `12.0`. */
  radius: number;
}
/** The scale, fonts and colours of a World's UI. */
export const UiTheme: Component<UiTheme, 'UiTheme'> = typeNamed('component', 'oriel.UiTheme');

/** Draws this entity's mesh with other vertices. A list is empty, or has an item for every vertex, part after part. */
export interface VertexOverride {
  /** Where each vertex is. The bounds follow them. In m. Default: `[]`. */
  positions: ReadonlyArray<m.Vec3>;
  /** Unit normals. Without them the mesh's own are kept. Default: `[]`. */
  normals: ReadonlyArray<m.Vec3>;
  /** The first UV set. Default: `[]`. */
  uv0: ReadonlyArray<m.Vec2>;
  /** Linear RGBA. Default: `[]`. */
  colors: ReadonlyArray<m.Vec4>;
}
/** Draws this entity's mesh with other vertices. A list is empty, or has an item for every vertex, part after part. */
export const VertexOverride: Component<VertexOverride, 'VertexOverride'> = typeNamed('component', 'oriel.VertexOverride');

/** Plays a video: whatever names its texture, such as `film.mp4#picture`, shows it. Its sound plays through this entity's `SoundSource`, whose `volume`, `bus` and distances are the game's to set, and whose other fields follow this. */
export interface VideoPlayer {
  /** What it plays. Another video starts from its beginning. Default: `null`. */
  video: Handle | null;
  /** Any flat texture, to show it in place of. With none, it is the video's own. Default: `null`. */
  texture: Handle | null;
  /** Turning it off holds the picture. The engine turns it off at the end of a video that does not loop; turning it on there starts again. Default: `true`. */
  playing: boolean;
  /** Whether it starts again at the video's end. Default: `false`. */
  looping: boolean;
  /** How far into the video it is, as of the last fixed step. Write it to seek. In s. At least 0. Default: `0.0`. */
  time: number;
  /** A factor on its speed, and so on its sound's pitch. At least 0.0625. At most 16. Default: `1.0`. */
  speed: number;
  /** Kept by the engine: the video that `time` is about. Default: `null`. */
  timed: Handle | null;
}
/** Plays a video: whatever names its texture, such as `film.mp4#picture`, shows it. Its sound plays through this entity's `SoundSource`, whose `volume`, `bus` and distances are the game's to set, and whose other fields follow this. */
export const VideoPlayer: Component<VideoPlayer, 'VideoPlayer', Handle | null> = typeNamed('component', 'oriel.VideoPlayer');

/** Confines a camera to a part of the screen or of a target. Its sides are fractions of that. */
export interface Viewport {
  /** Its left edge. At least 0. At most 1. Default: `0.0`. */
  left: number;
  /** Its top edge. At least 0. At most 1. Default: `0.0`. */
  top: number;
  /** Its width. What would be past the right edge is left off. At least 0.0001. At most 1. Default: `1.0`. */
  width: number;
  /** Its height. At least 0.0001. At most 1. Default: `1.0`. */
  height: number;
  /** Above 0, the picture keeps this ratio of width to height, in the middle of that part. At least 0. At most 100. Default: `0.0`. */
  aspect: number;
  /** Whether cameras of lower priority that it covers are still drawn, to show through a clear background. Default: `false`. */
  overlay: boolean;
  /** An entity with a `RenderTarget` to draw to. With none, it is the camera's own, or else the screen. Default: `null`. */
  target: Entity | null;
}
/** Confines a camera to a part of the screen or of a target. Its sides are fractions of that. */
export const Viewport: Component<Viewport, 'Viewport'> = typeNamed('component', 'oriel.Viewport');

/** Darkens the picture towards its corners. */
export interface Vignette {
  /** The share of light that the corners lose. At least 0. At most 1. Default: `0.6`. */
  intensity: number;
  /** Where it starts, from 0 in the middle to 1 in the corners. At least 0. At most 0.99. Default: `0.3`. */
  radius: number;
}
/** Darkens the picture towards its corners. */
export const Vignette: Component<Vignette, 'Vignette'> = typeNamed('component', 'oriel.Vignette');

/** Shows or hides an entity's meshes and lights, and its descendants'. Without one, an entity follows its parent. */
export interface Visibility {
  /** Whether it is shown. Default: `"inherited"`. */
  state: 'inherited' | 'hidden' | 'visible';
}
/** Shows or hides an entity's meshes and lights, and its descendants'. Without one, an entity follows its parent. */
export const Visibility: Component<Visibility, 'Visibility', 'inherited' | 'hidden' | 'visible'> = typeNamed('component', 'oriel.Visibility');

/** Fog that every light shines through, with its shadows. On a camera it is that camera's; on any other entity, every camera's. */
export interface VolumetricFog {
  /** Up to `height`, a length `d` of it lets `exp(-density * d)` through. In 1/m. At least 0. At most 1000. Default: `0.02`. */
  density: number;
  /** Its density falls by `exp(-falloff)` with each metre above `height`. In 1/m. At least 0. At most 100. Default: `0.0`. */
  falloff: number;
  /** Where it starts to thin. In m. Default: `0.0`. */
  height: number;
  /** The share of the light that it scatters. The rest is absorbed. At least 0. Default: `[1.0,1.0,1.0,1.0]`. */
  color: m.Color;
  /** Above 0 it is brighter towards a light, and below 0 away from one. At least -0.95. At most 0.95. Default: `0.5`. */
  anisotropy: number;
  /** How much of the environment's light reaches it. Less makes beams stand out, as they do indoors. At least 0. At most 1. Default: `1.0`. */
  ambient: number;
  /** There is none farther ahead of the eye. A shorter range is sharper. In m. At least 0.01. At most 100000. Default: `50.0`. */
  range: number;
  /** A volume texture, whose red channel multiplies the density. Default: `null`. */
  texture: Handle | null;
  /** The middle of the box that the texture fills, in the world. In m. Default: `[0.0,0.0,0.0]`. */
  center: m.Vec3;
  /** That box's sides. In m. At least 0.001. Default: `[20.0,20.0,20.0]`. */
  size: m.Vec3;
  /** Whether the fog ends at the box. Otherwise the texture repeats. Default: `false`. */
  bounded: boolean;
  /** How fast the texture drifts. In m/s. Default: `[0.0,0.0,0.0]`. */
  wind: m.Vec3;
  /** How fine its grid is. Default: `"medium"`. */
  quality: 'low' | 'medium' | 'high';
}
/** Fog that every light shines through, with its shadows. On a camera it is that camera's; on any other entity, every camera's. */
export const VolumetricFog: Component<VolumetricFog, 'VolumetricFog'> = typeNamed('component', 'oriel.VolumetricFog');

/** Time as `FixedUpdate` sees it. */
export interface FixedTime {
  /** The length of a step, for arithmetic. The World copies it from `step`. In s. Default: `0.016666668`. */
  delta: number;
  /** The length of a step. Set this to change it. In s. At least 0.000001. Default: `0.016666666666666666`. */
  step: number;
  /** The number of steps that have ended. Default: `0`. */
  tick: number;
  /** The sum of the steps that have ended. In s. Default: `0.0`. */
  elapsed: number;
  /** How far `Time` is past the last step, in steps: from 0 up to 1. Default: `0.0`. */
  overstep: number;
  /** The most steps in one update. Further ones are dropped. Default: `16`. */
  maxSteps: number;
  /** The number of steps dropped by `max_steps`. Default: `0`. */
  droppedUpdates: number;
  /** Time that no step has used yet. In s. At least 0. Default: `0.0`. */
  accumulator: number;
}
/** Time as `FixedUpdate` sees it. */
export const FixedTime: Resource<FixedTime, 'FixedTime'> = typeNamed('resource', 'oriel.FixedTime');

/** Time as `Update` sees it. */
export interface Time {
  /** The length of this update. In s. Default: `0.0`. */
  delta: number;
  /** The sum of all updates, this one included. In s. Default: `0.0`. */
  elapsed: number;
  /** The number of updates, this one included. Default: `0`. */
  frame: number;
  /** The longest update. What a delta has over it is dropped. In s. At least 0. Default: `0.25`. */
  maxDelta: number;
  /** All the time dropped by `max_delta` and by `FixedTime::max_steps`. In s. Default: `0.0`. */
  droppedSeconds: number;
}
/** Time as `Update` sees it. */
export const Time: Resource<Time, 'Time'> = typeNamed('resource', 'oriel.Time');

/** Something happened in a clip or a state that is playing. Those that are fading out send nothing. */
export interface AnimationEvent {
  /** The entity with the `AnimationPlayer` or `Animator`. Default: `null`. */
  entity: Entity | null;
  /** What happened. Default: `"marker"`. */
  kind: 'marker' | 'entered' | 'finished';
  /** The marker's name, the state's, or the last part of the clip's path. Default: `""`. */
  name: string;
}
/** Something happened in a clip or a state that is playing. Those that are fading out send nothing. */
export const AnimationEvent: Event<AnimationEvent, 'AnimationEvent'> = typeNamed('event', 'oriel.AnimationEvent');

/** Something happened to an asset since the last tick. */
export interface AssetEvent {
  /** Its GUID. Empty for a source that has never cooked. Default: `""`. */
  guid: string;
  /** Its path or name. Default: `""`. */
  path: string;
  /** Its kind, such as `mesh`. Default: `""`. */
  kind: string;
  /** What happened. Default: `"added"`. */
  change: 'added' | 'changed' | 'removed' | 'loaded' | 'failed';
}
/** Something happened to an asset since the last tick. */
export const AssetEvent: Event<AssetEvent, 'AssetEvent'> = typeNamed('event', 'oriel.AssetEvent');

/** Two colliders began or ceased to touch. One that has ceased may have been despawned. */
export interface Contact {
  /** One collider's entity: the sensor if there is one, or else the character if there is one. Default: `null`. */
  a: Entity | null;
  /** The other's. Default: `null`. */
  b: Entity | null;
  /** Whether they began. Default: `false`. */
  started: boolean;
  /** Whether one is a sensor. Such a contact, like one that ends, has no point, normal or speed. Default: `false`. */
  sensor: boolean;
  /** Where they met. In m. Default: `[0.0,0.0,0.0]`. */
  point: m.Vec3;
  /** From `a` towards `b`, of unit length. Default: `[0.0,0.0,0.0]`. */
  normal: m.Vec3;
  /** How fast they were closing. In m/s. Default: `0.0`. */
  speed: number;
}
/** Two colliders began or ceased to touch. One that has ceased may have been despawned. */
export const Contact: Event<Contact, 'Contact'> = typeNamed('event', 'oriel.Contact');

/** Two colliders began or ceased to touch. One that has ceased may have been despawned. */
export interface Contact2d {
  /** One collider's entity: the sensor if there is one, or else the character if there is one. Default: `null`. */
  a: Entity | null;
  /** The other's. Default: `null`. */
  b: Entity | null;
  /** Whether they began. Default: `false`. */
  started: boolean;
  /** Whether one is a sensor. Such a contact, like one that ends, has no point, normal or speed. Default: `false`. */
  sensor: boolean;
  /** Where they met. In m. Default: `[0.0,0.0]`. */
  point: m.Vec2;
  /** From `a` towards `b`, of unit length. Default: `[0.0,0.0]`. */
  normal: m.Vec2;
  /** How fast they were closing. In m/s. Default: `0.0`. */
  speed: number;
}
/** Two colliders began or ceased to touch. One that has ceased may have been despawned. */
export const Contact2d: Event<Contact2d, 'Contact2d'> = typeNamed('event', 'oriel.Contact2d');

/** A player came or went. Only the server hears of it, or a game that is played alone. */
export interface PlayerEvent {
  /** Their number, counting from 1. It is given out again after they have left. Default: `0`. */
  player: number;
  /** What they call themselves. Default: `""`. */
  name: string;
  /** What happened. Default: `"joined"`. */
  kind: 'joined' | 'dropped' | 'resumed' | 'left';
}
/** A player came or went. Only the server hears of it, or a game that is played alone. */
export const PlayerEvent: Event<PlayerEvent, 'PlayerEvent'> = typeNamed('event', 'oriel.PlayerEvent');

/** A player worked a control. It is sent before the update's fixed steps. */
export interface UiEvent {
  /** The control. Default: `null`. */
  entity: Entity | null;
  /** Its `Name`, if it has one. Default: `""`. */
  name: string;
  /** What happened. Default: `"click"`. */
  kind: 'click' | 'change' | 'submit';
  /** A slider's number. Default: `0.0`. */
  value: number;
  /** A text field's text. Default: `""`. */
  text: string;
}
/** A player worked a control. It is sent before the update's fixed steps. */
export const UiEvent: Event<UiEvent, 'UiEvent'> = typeNamed('event', 'oriel.UiEvent');

/** A key, by its place on a US keyboard, or a button of the mouse or a gamepad. */
export type Key = 'KeyA' | 'KeyB' | 'KeyC' | 'KeyD' | 'KeyE' | 'KeyF' | 'KeyG' | 'KeyH' | 'KeyI' | 'KeyJ' | 'KeyK' | 'KeyL' | 'KeyM' | 'KeyN' | 'KeyO' | 'KeyP' | 'KeyQ' | 'KeyR' | 'KeyS' | 'KeyT' | 'KeyU' | 'KeyV' | 'KeyW' | 'KeyX' | 'KeyY' | 'KeyZ' | 'Digit0' | 'Digit1' | 'Digit2' | 'Digit3' | 'Digit4' | 'Digit5' | 'Digit6' | 'Digit7' | 'Digit8' | 'Digit9' | 'ArrowUp' | 'ArrowDown' | 'ArrowLeft' | 'ArrowRight' | 'Space' | 'Enter' | 'Escape' | 'Tab' | 'Backspace' | 'ShiftLeft' | 'ShiftRight' | 'ControlLeft' | 'ControlRight' | 'AltLeft' | 'AltRight' | 'MetaLeft' | 'MetaRight' | 'CapsLock' | 'ContextMenu' | 'Insert' | 'Delete' | 'Home' | 'End' | 'PageUp' | 'PageDown' | 'PrintScreen' | 'ScrollLock' | 'Pause' | 'Backquote' | 'Minus' | 'Equal' | 'BracketLeft' | 'BracketRight' | 'Backslash' | 'Semicolon' | 'Quote' | 'Comma' | 'Period' | 'Slash' | 'IntlBackslash' | 'IntlRo' | 'IntlYen' | 'F1' | 'F2' | 'F3' | 'F4' | 'F5' | 'F6' | 'F7' | 'F8' | 'F9' | 'F10' | 'F11' | 'F12' | 'NumLock' | 'Numpad0' | 'Numpad1' | 'Numpad2' | 'Numpad3' | 'Numpad4' | 'Numpad5' | 'Numpad6' | 'Numpad7' | 'Numpad8' | 'Numpad9' | 'NumpadAdd' | 'NumpadSubtract' | 'NumpadMultiply' | 'NumpadDivide' | 'NumpadDecimal' | 'NumpadEnter' | 'MouseLeft' | 'MouseMiddle' | 'MouseRight' | 'MouseBack' | 'MouseForward' | 'PadSouth' | 'PadEast' | 'PadWest' | 'PadNorth' | 'PadLeftBumper' | 'PadRightBumper' | 'PadLeftTrigger' | 'PadRightTrigger' | 'PadSelect' | 'PadStart' | 'PadLeftStick' | 'PadRightStick' | 'PadUp' | 'PadDown' | 'PadLeft' | 'PadRight' | 'PadHome';
