"""What the tests of heightmaps share. A grid is a list of rows."""
import json
import math
import struct
import zlib

from support import CommandTest

SEA = 320


def grid(width, height, function):
    return [[function(x, y) for x in range(width)] for y in range(height)]


def hills(width=300, height=270):
    """Legal, partly under the sea, and unlike its mirror images."""
    return grid(width, height, lambda x, y: 200 + 3 * x + y + (x * y) % 37)


def pack(rows, kind="<H"):
    return b"".join(struct.pack(f"{kind[0]}{len(row)}{kind[1]}", *row) for row in rows)


def unpack(data, width, kind="<H"):
    return [list(row) for row in struct.iter_unpack(f"{kind[0]}{width}{kind[1]}", data)]


def steepest(rows):
    return max(max(tile) - min(tile) for upper, lower in zip(rows, rows[1:])
               for tile in zip(upper, upper[1:], lower, lower[1:]))


def png(rows, bits=8, color=0, chunks=(), interlaced=False):
    """Each pixel is a number, or a tuple of them."""
    passes = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
    data = b""
    for x, y, across, down in passes if interlaced else [(0, 0, 1, 1)]:
        for row in rows[y::down]:
            samples = [s for pixel in row[x::across] for s in (pixel if isinstance(pixel, tuple) else [pixel])]
            data += b"\0" + pack([samples], ">H" if bits == 16 else ">B")
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), bits, color, 0, 0, interlaced)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in [(b"IHDR", header), *chunks, (b"IDAT", zlib.compress(data)), (b"IEND", b"")])


def read_gray_png(data):
    width, height, bits, color = struct.unpack_from(">IIBB", data, 16)
    assert color == 0
    stream, at = b"", 8
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        stream += data[at + 8:at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    raw, step = zlib.decompress(stream), bits // 8
    above, image = bytes((width + 1) * step), b""
    for start in range(0, len(raw), len(raw) // height):
        assert raw[start] == 4
        row = bytearray(step)
        for byte, up, corner in zip(raw[start + 1:start + 1 + width * step], above[step:], above):
            guess = row[-step] + up - corner
            row.append((byte + min(row[-step], up, corner, key=lambda near: abs(guess - near))) & 255)
        above, image = row, image + row[step:]
    return unpack(image, width, ">H" if bits == 16 else ">B")


def bmp(width, height):
    """Of 8 bits, with four pixels of index 0 whatever its header says."""
    return b"BM" + struct.pack("<IIIIiiHH24x", 0, 0, 1078, 40, width, height, 1, 8) + bytes(1028)


def tiff(rows, kind="<h", tags=()):
    """One plain strip. Each further tag is (number, text or a list of shorts or of doubles)."""
    order, pixels = kind[0], pack(rows, kind)
    number = 3 if kind[1] in "fd" else 2 if kind[1].islower() else 1
    entries = sorted([(256, [len(rows[0])]), (257, [len(rows)]), (258, [8 * struct.calcsize(kind)]), (262, [1]),
                      (273, [8]), (279, [len(pixels)]), (339, [number]), *tags])
    body, directory = pixels + b"\0" * (len(pixels) % 2), struct.pack(order + "H", len(entries))
    for tag, values in entries:
        code, letter = (2, "B") if isinstance(values, str) else (12, "d") if isinstance(values[0], float) else \
            (4, "I") if tag in (273, 279) else (3, "H")
        values = values.encode() + b"\0" if code == 2 else values
        data = pack([values], order + letter)
        directory += struct.pack(order + "HHI", tag, code, len(values))
        directory += data.ljust(4, b"\0") if len(data) <= 4 else struct.pack(order + "I", 8 + len(body))
        body += data + b"\0" * (len(data) % 2)
    header = (b"II" if order == "<" else b"MM") + struct.pack(order + "HI", 42, 8 + len(body))
    return header + body + directory + bytes(4)


def keys(**named):
    numbers = {"model": 1024, "datum": 2048, "system": 3072, "unit": 3076, "vertical": 4099}
    return 34735, [1, 1, 0, len(named)] + [n for key, value in named.items() for n in (numbers[key], 0, 1, value)]


def spacing(east, south, top=0.0):
    return [(33550, [float(east), float(south), 0.0]), (33922, [0.0, 0.0, 0.0, 0.0, float(top), 0.0])]


def utm(meters=16):
    """The tags of a GeoTIFF in zone 31 north, whose corner is at 500,000 and 5,000,000."""
    return [(33550, [float(meters), float(meters), 0.0]), (33922, [0.0, 0.0, 0.0, 5e5, 5e6, 0.0]),
            keys(model=1, system=32631)]


def degrees(west, north, step):
    return [(33550, [step, step, 0.0]), (33922, [0.0, 0.0, 0.0, float(west), float(north), 0.0]),
            keys(model=2, datum=4326)]


def correlation(first, second):
    a, b = ([value - mean for value in values]
            for values in ([v for row in rows for v in row] for rows in (first, second))
            for mean in [sum(values) / len(values)])
    return sum(x * y for x, y in zip(a, b)) / math.sqrt(sum(x * x for x in a) * sum(y * y for y in b))


class HeightmapTest(CommandTest):
    def world(self, rows, name="in.fell"):
        self.fellmap("convert", "-", name, "--from", "r16", "--size", f"{len(rows[0])}x{len(rows)}", input=pack(rows))
        return name

    def heights(self, path, *options):
        """Converts to r16, and leaves the report in `self.told`."""
        self.told = self.report("convert", path, "heights.r16", *options)
        return unpack(self.read("heights.r16"), self.sidecar("heights.r16")["width"])

    def imported(self, path, *options):
        """The heights of the world w.fell that the file becomes, with the report of that in `self.told`."""
        told = self.report("convert", path, "w.fell", "--force", *options)
        rows = self.heights("w.fell")
        self.told = told
        return rows

    def water(self, world="w.fell"):
        return self.heights(world, "--plane", "water")

    def sidecar(self, path):
        return json.loads(self.read(path + ".json"))

    def warnings(self):
        return "\n".join(problem["message"] for problem in self.told["problems"])

    def assert_close(self, rows, expected, tolerance=0):
        self.assertEqual((len(rows[0]), len(rows)), (len(expected[0]), len(expected)))
        self.assertLessEqual(max(abs(a - b) for pair in zip(rows, expected) for a, b in zip(*pair)), tolerance)
