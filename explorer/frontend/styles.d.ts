declare module "*.css" {
  const text: string;
  export default text;
}
declare module "gifenc" {
  export function quantize(rgba: Uint8Array, colours: number): number[][];
  export function applyPalette(rgba: Uint8ClampedArray, palette: number[][]): Uint8Array;
  export function GIFEncoder(): {
    writeFrame(indices: Uint8Array, width: number, height: number, options: object): void;
    finish(): void;
    bytes(): Uint8Array<ArrayBuffer>;
  };
}
