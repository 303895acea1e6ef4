// Converts between the editor's positions, which count UTF-16 units, and the compiler's offsets,
// which count bytes of UTF-8 after any byte-order mark.

const BYTE_ORDER_MARK = "\uFEFF";

export function byteOffset(source: string, position: number): number {
  return new TextEncoder().encode(source.slice(firstPosition(source), position)).length;
}

/** The position of each byte of the source, and then that of its end. */
export function positionsOfBytes(source: string): number[] {
  const positions: number[] = [];
  let position = firstPosition(source);
  for (const character of source.slice(position)) {
    for (let byte = 0; byte < utf8Length(character); byte++) {
      positions.push(position);
    }
    position += character.length;
  }
  positions.push(position);
  return positions;
}

function firstPosition(source: string): number {
  return source.startsWith(BYTE_ORDER_MARK) ? 1 : 0;
}

function utf8Length(character: string): number {
  if (character.length === 2) {
    return 4;
  }
  if (character >= "\u0800") {
    return 3;
  }
  return character >= "\u0080" ? 2 : 1;
}
