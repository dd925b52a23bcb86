"""Joining elevation tiles beside GDAL's own programs, and the cost of having GDAL when it is not used."""
import lzma
from array import array
from pathlib import Path

from timing import FELLMAP, SHARED, Result, at_least, at_most, need, peak_mib, print_head, print_row, seconds

SIDE = 1201


def write_tiles() -> list[str]:
    """Four by four SRTM tiles. They mirror a real one, so that their edges meet."""
    samples = array("h", lzma.decompress(need(SHARED / "data/dem/N44W072.hgt.xz").read_bytes()))
    rows = [samples[start:start + SIDE] for start in range(0, len(samples), SIDE)]
    names = []
    for north in range(4):
        for west in range(4):
            names.append(f"N{44 + north}W{72 + west:03}.hgt")
            Path(names[-1]).write_bytes(b"".join(row[::(-1) ** west].tobytes() for row in rows[::(-1) ** north]))
    return names


def main() -> list[Result]:
    tiles = write_tiles()
    warping = seconds(["gdalwarp", "-q", "-overwrite", "-r", "average", "-ts", "4096", "4096", "-multi",
                       "-wo", "NUM_THREADS=ALL_CPUS", *tiles, "warped.tif"], 3)
    theirs = warping + seconds(["gdal_translate", "-q", "-ot", "UInt16", "-scale", "-co", "ZLEVEL=1", "warped.tif",
                                "theirs.png"], 3)

    print_head("16 tiles to 4096x4096", "gdalwarp and gdal_translate", "fellmap", "Ratio", "MiB")
    ratios, peaks = [], []
    for target in ("png16", "openttd"):
        command = [str(FELLMAP), "convert", *tiles, f"{target}.png", "--to", target, "--resample", "4096x4096"]
        ours = seconds(command, 5)
        ratios.append(theirs / ours)
        peaks.append(peak_mib(command))
        print_row(target, f"{theirs:.2f} s", f"{ours:.2f} s", f"{theirs / ours:.1f}", f"{peaks[-1]:.0f}")

    return [at_least(1, "Joining 16 elevation tiles: times as fast as GDAL's programs", min(ratios)),
            at_most(500, "Joining 16 elevation tiles: MiB", max(peaks))]
