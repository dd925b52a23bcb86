"""Sizes and times of worlds beside GDAL, on the 4096x4096 benchmark terrain."""
import json
import subprocess
from pathlib import Path

from timing import FELLMAP, Result, at_least, at_most, benchmark_terrain, print_head, print_row, seconds


def main() -> list[Result]:
    subprocess.run([FELLMAP, "convert", benchmark_terrain(), "t.fell", "--sea", "none"], check=True)
    subprocess.run([FELLMAP, "convert", "t.fell", "ours.tif"], check=True)
    subprocess.run(["gdal_translate", "-q", "-a_scale", "1", "-a_offset", "0", "ours.tif", "t.tif"], check=True)
    subprocess.run(["gdal_translate", "-q", "-co", "TILED=YES", "-co", "COMPRESS=ZSTD", "-co", "PREDICTOR=2",
                    "-co", "ZSTD_LEVEL=9", "t.tif", "z.tif"], check=True)
    peer, whole = (Path(name).stat().st_size for name in ("z.tif", "t.fell"))
    plane = json.loads(subprocess.check_output([FELLMAP, "info", "t.fell", "--json"]))["stored"]["height"]
    print_head("Bytes", "GeoTIFF, zstd 9", "fellmap", "Ratio")
    for title, size in (("Height plane, with its overviews", plane), ("Whole file", whole)):
        print_row(title, f"{peer / 1e6:.2f} MB", f"{size / 1e6:.2f} MB", f"{size / peer:.2f}")
    theirs = seconds(["gdaldem", "hillshade", "-q", "-z", "0.1", "-compute_edges", "-of", "PNG", "-co", "ZLEVEL=1",
                      "t.tif", "theirs.png"], 5)
    draw = ["render", "t.fell", "--style", "relief", "-o", "ours.png"]
    both, alone = seconds([FELLMAP, *draw]), seconds([FELLMAP, *draw, "--threads", "1"])
    print_head("Job", "gdaldem", "fellmap", "Ratio", "1 thread", "Ratio")
    print_row("Relief to PNG", f"{theirs:.2f} s", f"{both * 1000:.0f} ms", f"{theirs / both:.1f}",
              f"{alone * 1000:.0f} ms", f"{theirs / alone:.1f}")
    return [at_most(0.7, "Stored heights: times the size of a GeoTIFF", plane / peer),
            at_most(1, "A whole world file: times the size of a GeoTIFF", whole / peer),
            at_least(9, "Relief: times as fast as gdaldem", theirs / both)]
