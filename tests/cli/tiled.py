"""Small Tiled files for tests, and a second reader to compare with."""
import base64
import json
import os
import struct
import subprocess
import xml.etree.ElementTree as ET
import zlib
from xml.sax.saxutils import quoteattr

from support import CommandTest

PLAIN = '<tileset firstgid="1" name="t" tilewidth="8" tileheight="8"/>'


def tag(element, /, *children, **attributes):
    pairs = "".join(f" {name}={quoteattr(str(value))}" for name, value in attributes.items())
    return f"<{element}{pairs}>{''.join(children)}</{element}>"


def properties(values):
    return tag("properties", *(tag("property", name=name, type="bool", value="true") if value is True else
                               tag("property", name=name, value=value) for name, value in values.items()))


def csv(rows):
    return ",\n".join(",".join(map(str, row)) for row in rows)


def layer(rows, name="ground", **more):
    return tag("layer", tag("data", csv(rows), encoding="csv"), name=name, width=len(rows[0]), height=len(rows),
               **more)


def packed(data, compression="zlib"):
    return tag("layer", tag("data", base64.b64encode(data).decode(), encoding="base64", compression=compression))


def zstd_run(blocks):
    """A frame of that many blocks of 128 KiB of zeros."""
    return b"\x28\xb5\x2f\xfd\0\x38" + b"\x02\0\x10\0" * (blocks - 1) + b"\x03\0\x10\0"


def tmx(width, height, *children, **more):
    head = {"orientation": "orthogonal", "width": width, "height": height, "tilewidth": 8, "tileheight": 8, **more}
    return tag("map", *("\n" + child for child in children), **head)


def png(rows):
    """From rows of (red, green, blue, alpha)."""
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)) +
            chunk(b"IDAT", zlib.compress(b"".join(b"\0" + b"".join(map(bytes, row)) for row in rows))) +
            chunk(b"IEND", b""))


def tileset(*children, **more):
    return tag("tileset", *children, **{"firstgid": 1, "name": "t", "tilewidth": 8, "tileheight": 8, **more})


def objects(*each, **more):
    return tag("objectgroup", *(tag("object", **one) for one in each), **more)


def wrong_seams(rows, wang_set):
    """The cells of an orthogonal layer whose right or lower neighbor has other colors on the points they share."""
    ids = {int(tile.get("tileid")) + 1: tile.get("wangid").split(",") for tile in wang_set.iter("wangtile")}
    sides = [[ids[gid] for gid in row] for row in rows]
    return [(x, y) for y, row in enumerate(sides) for x, own in enumerate(row)
            if (x + 1 < len(row) and own[1:4] != row[x + 1][7:4:-1]) or
            (y + 1 < len(sides) and own[3:6] != [sides[y + 1][x][side] for side in (1, 0, 7)])]


def layers_of(path, mask=0x0FFFFFFF):
    """The rows of each layer of a finite TMX in CSV or zlib. By default, without flips."""
    found = []
    for element in ET.parse(path).iter("layer"):
        data, width = element.find("data"), int(element.get("width"))
        gids = (map(int, data.text.split(",")) if data.get("encoding") == "csv" else
                (gid for gid, in struct.iter_unpack("<I", zlib.decompress(base64.b64decode(data.text)))))
        gids = [gid & mask for gid in gids]
        found.append([gids[at:at + width] for at in range(0, len(gids), width)])
    return found


def spelled(world):
    names = [entry["terrain"] + ("^" + entry["overlay"] if "overlay" in entry else "") for entry in world["palette"]]
    return [[names[cell] for cell in row] for row in world["cells"]]


class TiledTest(CommandTest):
    def load(self, path, **more):
        """The map as JSON. Its warnings are left in `self.said`."""
        done = self.fellmap("convert", path, "-", **more)
        self.said = done.err
        return json.loads(done.stdout)

    def cells(self, text, name="a.tmx"):
        return spelled(self.load(self.write(name, text)))

    def peer(self, *command):
        home = {"QT_QPA_PLATFORM": "offscreen", "HOME": str(self.folder), "XDG_RUNTIME_DIR": str(self.folder)}
        return subprocess.run(list(map(str, command)), cwd=self.folder, env=os.environ | home, check=True,
                              capture_output=True, timeout=120).stdout

    def mismatch(self, ours, theirs, steps=2):
        """The share of pixels that differ by more than that many steps of 255, on black or on white."""
        self.assertEqual(self.read(ours)[16:24], self.read(theirs)[16:24], "the sizes differ")
        return max(float(self.peer("convert", ours, theirs, "-background", ground, "-alpha", "remove", "-alpha", "off",
                                   "-compose", "difference", "-composite", "-separate", "-evaluate-sequence", "max",
                                   "-threshold", f"{(steps + 0.5) / 2.55}%", "-format", "%[fx:mean]", "info:"))
                   for ground in ("black", "white"))
