/** A workload's objects in three.js. What stays still is never updated. */
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import * as THREE from 'three/webgpu';
import { clipStart, FOX_SCALE, objects, TURN, type Workload } from '../../../render/game/src/workload.ts';

type Look = Pick<THREE.Mesh, 'geometry' | 'material'>;
/** Moves the objects on by a frame. */
type Step = () => void;

export async function populate(scene: THREE.Scene, workload: Workload): Promise<Step> {
  const file = { cubes: 'surfaces', rocks: 'rocks', foxes: 'Fox' }[workload.kind];
  const gltf = await new GLTFLoader().loadAsync(`assets/${file}.glb`);
  if (workload.kind === 'foxes') return foxes(scene, workload, gltf.scene, gltf.animations);
  const cube = new THREE.BoxGeometry();
  const looks = (gltf.scene.children as THREE.Mesh[]).map(({ geometry, material }) => ({
    geometry: workload.kind === 'cubes' ? cube : geometry,
    material,
  }));
  return (workload.options.includes('instanced') ? instanced : meshes)(scene, workload, looks);
}

function meshes(scene: THREE.Scene, workload: Workload, looks: Look[]): Step {
  const [moving, turn] = [[] as THREE.Mesh[], new THREE.Quaternion().setFromEuler(new THREE.Euler(0, TURN, 0))];
  for (const { index, at, moves } of objects(workload)) {
    const { geometry, material } = looks[index % looks.length];
    const mesh = new THREE.Mesh(geometry, material);
    mesh.position.set(...at);
    mesh.updateMatrixWorld();
    mesh.matrixAutoUpdate = mesh.matrixWorldAutoUpdate = moves;
    scene.add(mesh);
    if (moves) moving.push(mesh);
  }
  return () => {
    for (const mesh of moving) mesh.quaternion.premultiply(turn);
  };
}

/** For each material, one instanced mesh of what moves and one of what does not. */
function instanced(scene: THREE.Scene, workload: Workload, looks: Look[]): Step {
  const groups = Array.from({ length: looks.length * 2 }, (): number[] => []);
  for (const { index, at, moves } of objects(workload)) groups[(index % looks.length) * 2 + Number(moves)].push(...at);
  const [moving, matrix] = [[] as THREE.InstancedMesh[], new THREE.Matrix4()];
  groups.forEach((positions, group) => {
    if (positions.length === 0) return;
    const { geometry, material } = looks[group >> 1];
    const mesh = new THREE.InstancedMesh(geometry, material, positions.length / 3);
    for (let row = 0; row < mesh.count; row++) {
      mesh.setMatrixAt(row, matrix.setPosition(positions[row * 3], positions[row * 3 + 1], positions[row * 3 + 2]));
    }
    scene.add(mesh);
    if (group % 2 === 1) moving.push(mesh);
  });
  const [cos, sin] = [Math.cos(TURN), Math.sin(TURN)];
  return () => {
    for (const { instanceMatrix } of moving) {
      const { array } = instanceMatrix;
      for (let at = 0; at < array.length; at += 16) {
        const along = array[at] * cos - array[at + 8] * sin;
        array[at + 8] = array[at + 8] * cos + array[at] * sin;
        array[at + 2] = -array[at + 8];
        array[at] = array[at + 10] = along;
      }
      instanceMatrix.needsUpdate = true;
    }
  };
}

function foxes(scene: THREE.Scene, workload: Workload, model: THREE.Object3D, clips: THREE.AnimationClip[]): Step {
  const run = THREE.AnimationClip.findByName(clips, 'Run') as THREE.AnimationClip;
  const mixers = Array.from(objects(workload), ({ index, at }) => {
    const fox = clone(model);
    fox.position.set(...at);
    fox.scale.setScalar(FOX_SCALE);
    scene.add(fox);
    const mixer = new THREE.AnimationMixer(fox);
    mixer.clipAction(run).play().time = clipStart(index);
    return mixer;
  });
  return () => {
    for (const mixer of mixers) mixer.update(1 / 60);
  };
}
