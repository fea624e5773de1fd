/** The scenes need no code: `oriel run --scene NAME.scene.json` shows one. */
export default function game(): void {}
