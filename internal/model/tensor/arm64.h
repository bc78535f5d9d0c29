// Go's assembler lacks these instructions. Each takes the numbers of vector
// registers, the destination last, and works on four 32-bit lanes.
#define OP(code, m, n, d) WORD $((code) | (m)<<16 | (n)<<5 | (d))

#define VFADD(m, n, d)  OP(0x4E20D400, m, n, d)
#define VFSUB(m, n, d)  OP(0x4EA0D400, m, n, d) // n - m
#define VFMUL(m, n, d)  OP(0x6E20DC00, m, n, d)
#define VFMAX(m, n, d)  OP(0x4E20F400, m, n, d)
#define VFMIN(m, n, d)  OP(0x4EA0F400, m, n, d)
#define VFADDP(m, n, d) OP(0x6E20D400, m, n, d) // adds neighbours
#define VFMAXV(n, d)    OP(0x6E30F800, 0, n, d) // the greatest lane
#define VSCVTF(n, d)    OP(0x4E21D800, 0, n, d) // integers to floats
#define VFCVTNS(n, d)   OP(0x4E21A800, 0, n, d) // floats to the nearest integers

// VSMLAL adds one 16-bit lane of m, times the lower four of n, to d. VSMLAL2 takes the upper four.
#define LANE(i) (((i)>>2)<<11 | ((i)&3)<<20)
#define VSMLAL(m, i, n, d)  OP(0x0F402000 | LANE(i), m, n, d)
#define VSMLAL2(m, i, n, d) OP(0x4F402000 | LANE(i), m, n, d)
