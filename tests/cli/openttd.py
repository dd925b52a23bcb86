"""OpenTTD's rules for heightmaps, and its scenario files."""
import io
import re
import zlib

from heightmaps import unpack

GROUND, ROAD, HOUSE, TREES, WATER, VOID = 0, 2, 3, 4, 6, 7


def levels_of(grays, advice):
    peak = int(re.search(r"highest peak of (\d+)", advice)[1])
    return [[gray and 1 + (gray - 1) * peak // 255 for gray in row] for row in grays]


def largest_step(levels):
    return max(abs(a - b) for rows in (levels, zip(*levels)) for row in rows for a, b in zip(row, row[1:]))


def read_count(stream):
    first = stream.read(1)[0]
    return first if first < 128 else (first & 63) << 8 | stream.read(1)[0]


class Scenario:
    """Its planes lie north up, so a tile's own vertex is its north-east corner."""

    def __init__(self, data):
        assert data[:8] == b"OTTZ\x01\x2e\0\0"
        stream, self.chunks = io.BytesIO(zlib.decompress(data[8:])), {}
        while (tag := stream.read(4).decode()) != "\0" * 4:
            if stream.read(1)[0] == 3:
                self.chunks[tag] = [stream.read(size - 1) for size in iter(lambda: read_count(stream), 0)][1:]
            else:
                self.chunks[tag] = stream.read(int.from_bytes(stream.read(3), "big"))
        self.width, self.height = unpack(self.chunks["MAPS"][0], 2, ">I")[0]
        self.levels, self.types, self.owners, self.m3, self.m5 = map(self.plane,
                                                                     ("MAPH", "MAPT", "MAPO", "M3LO", "MAP5"))

    def plane(self, tag):
        return [row[::-1] for row in unpack(self.chunks[tag], self.width, ">B")]

    def tiles(self, kind):
        return [(x, y) for y, row in enumerate(self.types) for x, value in enumerate(row) if value >> 4 == kind]

    def rivers(self):
        return {(x, y) for x, y in self.tiles(WATER) if self.owners[y][x] == 0x51}

    def corners(self, x, y):
        return self.levels[y][x - 1:x + 1] + self.levels[y + 1][x - 1:x + 1]

    def towns(self):
        """By name, the tile of each."""
        return {town[11:11 + town[10]].decode() or number: (self.width - 1 - index % self.width, index // self.width)
                for number, town in enumerate(self.chunks["CITY"]) for index in [int.from_bytes(town[:4], "big")]}
