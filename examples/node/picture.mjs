/** Thin bright rings and single-pixel stars on a dark sky: details that pooling visibly changes. */
export function drawPicture(width = 640, height = 400) {
  const rings = [
    { x: 0.36, y: 0.42, colour: [255, 90, 70] },
    { x: 0.64, y: 0.42, colour: [70, 220, 130] },
    { x: 0.5, y: 0.62, colour: [90, 150, 255] },
  ];
  const data = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const ring = rings.find((centre) => {
        const radius = Math.hypot(x - centre.x * width, y - centre.y * height);
        return radius < height / 3 && radius % 22 > 20.5;
      });
      const isStar = Math.abs(Math.sin(x * x + y * 7919) * 1e5) % 1 < 0.0008;
      const sky = [10, 14, 30 + (50 * y) / height];
      const colour = ring?.colour ?? (isStar ? [255, 245, 200] : sky);
      data.set([...colour, 255], (y * width + x) * 4);
    }
  }
  return { data, width, height };
}
