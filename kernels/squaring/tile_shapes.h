// The tiles that the two passes are compiled for. R of the rows pass and C of the columns pass give R x C
// lengths. The build makes one program of each line, and the host reads the same lines: it defines TILE().
// kernels/squaring/tile_geometry.h explains the numbers. The last is how many groups should fit a compute
// unit.

// clang-format off
//   program          outer  inner radices  points  threads  groups
TILE(fp64_rows,        2,     8,  1, 1,     16,       2,      1)
TILE(fp64_rows,        4,     8,  1, 1,     16,       4,      1)
TILE(fp64_rows,        8,     8,  1, 1,     16,       8,      1)
TILE(fp64_rows,       16,     8,  1, 1,     16,      16,      1)
TILE(fp64_rows,        4,     8,  8, 1,     16,      32,     12)
TILE(fp64_rows,        8,     8,  8, 1,     16,      64,      8)
TILE(fp64_rows,       16,     8,  8, 1,     16,     128,      4)
TILE(fp64_rows,       16,    16,  8, 1,     16,     256,      2)
TILE(fp64_rows,        8,     8,  8, 8,     16,     512,      1)

TILE(fp64_columns,     4,     8,  1, 1,     16,      16,      1)
TILE(fp64_columns,     6,     8,  1, 1,     16,      16,      1)
TILE(fp64_columns,     8,     8,  5, 1,      8,     128,      4)
TILE(fp64_columns,     8,     8,  6, 1,      8,     128,      4)
TILE(fp64_columns,     8,     8,  7, 1,      8,     128,      4)
TILE(fp64_columns,     8,     8,  8, 1,      8,     128,      4)
TILE(fp64_columns,     8,     8,  9, 1,      8,     160,      4)
TILE(fp64_columns,    16,     8,  9, 1,     18,     160,      3)
TILE(fp64_columns,    16,     8, 10, 1,     20,     160,      3)
TILE(fp64_columns,    16,     8, 11, 1,     16,     256,      2)
TILE(fp64_columns,    16,     8, 12, 1,     16,     256,      2)
TILE(fp64_columns,    16,     8, 13, 1,     16,     256,      2)
TILE(fp64_columns,    16,     8, 14, 1,     16,     256,      2)
TILE(fp64_columns,    16,     8, 15, 1,     16,     256,      2)
TILE(fp64_columns,    16,     8, 16, 1,     16,     256,      2)
TILE(fp64_columns,    16,    16,  9, 1,     18,     288,      1)
TILE(fp64_columns,    16,    16, 10, 1,     20,     320,      1)

TILE(integer_rows,     2,     8,  1, 1,      8,       2,      1)
TILE(integer_rows,     4,     8,  1, 1,      8,       4,      1)
TILE(integer_rows,     8,     8,  1, 1,      8,       8,      1)
TILE(integer_rows,     2,     8,  8, 1,      8,      16,      1)
TILE(integer_rows,     4,     8,  8, 1,      8,      32,     16)
TILE(integer_rows,     8,     8,  8, 1,      8,      64,     12)
TILE(integer_rows,     2,     8,  8, 8,      8,     128,      8)
TILE(integer_rows,     4,     8,  8, 8,      8,     256,      4)
TILE(integer_rows,     8,     8,  8, 8,      8,     512,      2)

TILE(integer_columns,  8,     4,  1, 1,      0,      32,      1)
TILE(integer_columns,  8,     6,  1, 1,      0,      32,      1)
TILE(integer_columns,  8,     5,  8, 1,      0,     256,      2)
TILE(integer_columns,  8,     6,  8, 1,      0,     256,      2)
TILE(integer_columns,  8,     8,  8, 1,      0,     256,      2)
TILE(integer_columns,  8,     9,  8, 1,      0,     288,      2)
TILE(integer_columns,  8,    10,  8, 1,      0,     320,      2)
// clang-format on
