"""Small files that the tests of replacing and editing share."""
import json
import struct
import zlib

DUEL = "Gg, Gg, Gg, Gg, Gg\nGg, 1 Ke, Hh^Fp, Gg^Vh, Gg\nGg, Ww, Ce, 2 Ke, Gg\nGg, Gg, Gg, Gg, Gg\n"
STORY = f'[scenario]\nid=a\nmap_data="{DUEL}"\n[event]\nname=start\n# MY STORY\n[/event]\n[/scenario]\n'
LETTERS = "..~~\n.f~h\n..~m\n"
LEVEL = ('<map orientation="orthogonal" width="2" height="1" tilewidth="32" tileheight="32">'
         '<tileset firstgid="1" name="t" tilewidth="32" tileheight="32" tilecount="1">'
         '<tile id="0" type="Grass"/></tileset>'
         '<layer name="g" width="2" height="1"><data encoding="csv">1,1</data></layer><imagelayer name="sky"/></map>')


def json_map(**fields):
    return json.dumps({"format": "fellmap", "version": 1, "grid": "square", "width": 2, "height": 1,
                       "palette": [{"terrain": "Grass"}], "cells": [[0, 0]], **fields})


def rgb_png(pixel, side=4):
    """As another program writes one."""
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress((b"\0" + bytes(pixel) * side) * side)) + chunk(b"IEND", b""))
