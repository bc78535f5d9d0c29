//go:build !purego

#include "textflag.h"
#include "arm64.h"

// The kernel keeps the sums of 4 rows and 16 outputs in V16 to V31, while it runs along the rows.
//
//	R0, R1    the next row of dst, and the bytes to the one after
//	R2, R3    the tile's first row of values, and the bytes to the next
//	R4        the tile's row scales
//	R5        rows left
//	R6 to R9  the next values of each row, which go to V0 to V3
//	R10       the next weights
//	R11       bytes left of a row

#define CLEAR(a, b, c, d) \
	VEOR a.B16, a.B16, a.B16 \
	VEOR b.B16, b.B16, b.B16 \
	VEOR c.B16, c.B16, c.B16 \
	VEOR d.B16, d.B16, d.B16

// ROW adds one value of a row, times 16 weights in low and high, to its sums.
#define ROW(values, i, low, high, sums) \
	VSMLAL(values, i, low, sums)    \
	VSMLAL2(values, i, low, sums+1) \
	VSMLAL(values, i, high, sums+2) \
	VSMLAL2(values, i, high, sums+3)

#define INPUT(i, low, high) \
	ROW(0, i, low, high, 16) \
	ROW(1, i, low, high, 20) \
	ROW(2, i, low, high, 24) \
	ROW(3, i, low, high, 28)

// PAIR parts the weights of inputs i and i+1, and adds the products of both.
#define PAIR(i) \
	VLD2.P 32(R10), [V4.H8, V5.H8] \
	VLD2.P 32(R10), [V6.H8, V7.H8] \
	INPUT(i, 4, 6)                 \
	INPUT(i+1, 5, 7)

#define SCALE(sums, scales, bias) \
	VSCVTF(sums, sums)        \
	VFMUL(0, sums, sums)      \
	VFMUL(scales, sums, sums) \
	VFADD(bias, sums, sums)

// FINISH scales a row's sums by its own scale and those in V8 to V11, and adds the bias in V12 to V15.
#define FINISH(sums) \
	VLD1R.P 4(R4), [V0.S4] \
	SCALE(sums, 8, 12)     \
	SCALE(sums+1, 9, 13)   \
	SCALE(sums+2, 10, 14)  \
	SCALE(sums+3, 11, 15)

// func multiplyNEON(s strip)
TEXT ·multiplyNEON(SB), NOSPLIT, $0-168
	MOVD s_dst_base+0(FP), R0
	MOVD s_stride+24(FP), R1
	MOVD s_values_base+32(FP), R2
	MOVD s_inputs+88(FP), R3
	MOVD s_rowScales_base+56(FP), R4
	MOVD s_rows+80(FP), R5
	MOVD s_scales_base+120(FP), R6
	MOVD s_bias_base+144(FP), R7
	LSL  $2, R1
	LSL  $1, R3
	VLD1 (R6), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1 (R7), [V12.S4, V13.S4, V14.S4, V15.S4]

tile:
	MOVD R2, R6
	ADD  R3, R6, R7
	ADD  R3, R7, R8
	ADD  R3, R8, R9
	ADD  R3, R9, R2
	MOVD s_pairs_base+96(FP), R10
	MOVD R3, R11
	CLEAR(V16, V17, V18, V19)
	CLEAR(V20, V21, V22, V23)
	CLEAR(V24, V25, V26, V27)
	CLEAR(V28, V29, V30, V31)

eight:
	VLD1.P 16(R6), [V0.H8]
	VLD1.P 16(R7), [V1.H8]
	VLD1.P 16(R8), [V2.H8]
	VLD1.P 16(R9), [V3.H8]
	PAIR(0)
	PAIR(2)
	PAIR(4)
	PAIR(6)
	SUBS   $16, R11
	BGT    eight

	FINISH(16)
	FINISH(20)
	FINISH(24)
	FINISH(28)
	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], (R0)(R1)
	VST1.P [V20.S4, V21.S4, V22.S4, V23.S4], (R0)(R1)
	VST1.P [V24.S4, V25.S4, V26.S4, V27.S4], (R0)(R1)
	VST1.P [V28.S4, V29.S4, V30.S4, V31.S4], (R0)(R1)
	SUBS   $4, R5
	BGT    tile
	RET
