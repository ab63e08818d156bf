"""Draws a plane of maxwell's output: python3 maxwell_plot.py box.nc > maxwell.svg"""
import sys

import numpy
import xarray

CELL = 22  # pixels

box = xarray.open_dataset(sys.argv[1])
plane = box.sel(z_cell=box.sizes["z_cell"] // 4 + 1)


def at_centres(field):
    """A field's means over each cell, as rows from the top down."""
    for nodes in {"x_node", "y_node"} & set(field.dims):
        field = field.rolling({nodes: 2}).mean().isel({nodes: slice(1, None)})
    return field.values[::-1]


ez, hx, hy = (at_centres(plane[name]) for name in ("ez", "hx", "hy"))
ez = ez / abs(ez).max()
arrows = (hx - 1j * hy) * 0.8 * CELL / numpy.hypot(hx, hy).max()
height, width = (CELL * n for n in ez.shape)

print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">')
print('<marker id="head" orient="auto" overflow="visible"><path d="M1 0l-4 2v-4z"/></marker>')
for (row, column), value in numpy.ndenumerate(ez):
    colour = 255 - abs(value) * numpy.array((20, 130, 180) if value > 0 else (180, 110, 30))
    print(f'<path d="M{column * CELL} {row * CELL}h{CELL}v{CELL}h-{CELL}z"',
          'fill="#%02x%02x%02x"/>' % tuple(colour.astype(int)))
print('<g stroke="black" marker-end="url(#head)">')
for (row, column), arrow in numpy.ndenumerate(arrows):
    tail = CELL * complex(column + 0.5, row + 0.5) - arrow / 2
    print(f'<path d="M{tail.real:.1f} {tail.imag:.1f}l{arrow.real:.1f} {arrow.imag:.1f}"/>')
print(f'</g><rect width="{width}" height="{height}" fill="none" stroke="gray" stroke-width="6"/></svg>')
