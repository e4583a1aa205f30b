"""Round the datasets of a file with netCDF, which uses no filter for it.

usage: netcdf.py IN.h5 OUT.nc FILL      (needs h5py and netCDF4)

Each dataset of /plain is named "MODE DIGITS TYPE", with one of netCDF's modes.
"""
import sys

import h5py
import netCDF4


def main(in_path: str, out_path: str, fill: str) -> None:
    with h5py.File(in_path) as source, netCDF4.Dataset(out_path, "w") as out:
        for name, dataset in source["plain"].items():
            mode, digits, _ = name.split()
            dimension = out.createDimension(f"length of {name}", len(dataset))
            variable = out.createVariable(
                name, dataset.dtype, [dimension], fill_value=float(fill), quantize_mode=mode, significant_digits=int(digits)
            )
            variable[:] = dataset[...]


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
