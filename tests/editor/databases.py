"""What the tests of terrain databases share."""
import configparser
import struct
import zlib

from driver import EditorTest

# Godot's 3x3 minimal template. A mask has north 1, northeast 2 and so on.
BLOB_12X4 = [[16, 20, 84, 80, 213, 92, 116, 87, 28, 125, 124, 112],
             [17, 21, 85, 81, 29, 127, 253, 113, 31, 119, None, 245],
             [1, 5, 69, 65, 23, 223, 247, 209, 95, 255, 221, 241],
             [0, 4, 68, 64, 117, 71, 197, 93, 7, 199, 215, 193]]
TILE = 16
CLEAR = "00000000"


def png(rows):
    """Pixels are "rrggbbaa"."""
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    pixels = b"".join(b"\0" + bytes.fromhex("".join(row)) for row in rows)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b"")


def blob_rows(color, table=BLOB_12X4):
    """Tiles of one color, with a clear rim toward each neighbor that does not join."""
    def pixel(x, y):
        mask = table[y // TILE][x // TILE]
        column, row = ((at % TILE >= 4) + (at % TILE >= TILE - 4) for at in (x, y))
        bit = [[128, 1, 2], [64, 0, 4], [32, 16, 8]][row][column]
        return color + "ff" if mask is not None and mask & bit == bit else CLEAR
    return [[pixel(x, y) for x in range(len(table[0]) * TILE)] for y in range(len(table) * TILE)]


class DatabaseEditorTest(EditorTest):
    def ini(self, folder="Tiles"):
        parser = configparser.ConfigParser(interpolation=None)
        parser.read(self.folder / folder / "TerrDB.ini")
        return {name: dict(parser[name]) for name in parser.sections()}

    def save(self, editor):
        editor.key("ctrl+s")
        editor.gone("• *")
