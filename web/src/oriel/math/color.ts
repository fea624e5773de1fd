/** Linear RGB, and straight alpha. */
export class Color {
  declare r: number;
  declare g: number;
  declare b: number;
  declare a: number;

  static readonly WHITE: Color = Object.freeze(new Color(1, 1, 1, 1));
  static readonly BLACK: Color = Object.freeze(new Color(0, 0, 0, 1));
  static readonly TRANSPARENT: Color = Object.freeze(new Color(0, 0, 0, 0));

  constructor(r: number, g: number, b: number, a: number) {
    this.r = r;
    this.g = g;
    this.b = b;
    this.a = a;
  }

  /** An opaque colour from linear values. */
  static rgb(r: number, g: number, b: number): Color {
    return new Color(r, g, b, 1);
  }

  /** An opaque colour from sRGB values between 0 and 1, as a colour picker shows them. */
  static srgb(r: number, g: number, b: number): Color {
    const linear = (value: number): number => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
    return Color.rgb(linear(r), linear(g), linear(b));
  }

  /** An opaque colour from sRGB `0xRRGGBB`. */
  static hex(rgb: number): Color {
    return Color.srgb(((rgb >> 16) & 255) / 255, ((rgb >> 8) & 255) / 255, (rgb & 255) / 255);
  }

  clone(): Color {
    return this.withAlpha(this.a);
  }

  withAlpha(a: number): Color {
    return new Color(this.r, this.g, this.b, a);
  }

  toJSON(): [number, number, number, number] {
    return [this.r, this.g, this.b, this.a];
  }
}
