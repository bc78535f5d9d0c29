//go:build !purego

#include "textflag.h"

// Go's assembler lacks these three instructions. Their operands are register
// numbers, and half is 1 for the upper four of a register's eight 16-bit lanes.
#define SMLAL(half, weights, inputs, index, sums) WORD $(0x0f402000 | (half)<<30 | (index)<<20 | (inputs)<<16 | (weights)<<5 | (sums))
#define SQSHRN12(half, sums, result) WORD $(0x0f149400 | (half)<<30 | (sums)<<5 | (result))
#define SMAX(bound, result) WORD $(0x4e606400 | (bound)<<16 | (result)<<5 | (result))

// ACCUMULATE adds one input of each of the pairs in V0 to V3, times eight weights, to eight sums of each row.
#define ACCUMULATE(weights, index, sums) \
	SMLAL(0, weights, 0, index, sums);    \
	SMLAL(1, weights, 0, index, sums+1);  \
	SMLAL(0, weights, 1, index, sums+4);  \
	SMLAL(1, weights, 1, index, sums+5);  \
	SMLAL(0, weights, 2, index, sums+8);  \
	SMLAL(1, weights, 2, index, sums+9);  \
	SMLAL(0, weights, 3, index, sums+12); \
	SMLAL(1, weights, 3, index, sums+13)

// FINISH scales a row's 16 sums down, clamps them, stores them at R13 and moves that to the next row.
#define FINISH(sums) \
	SQSHRN12(0, sums, 0);   \
	SQSHRN12(1, sums+1, 0); \
	SQSHRN12(0, sums+2, 1); \
	SQSHRN12(1, sums+3, 1); \
	SMAX(8, 0);             \
	SMAX(8, 1);             \
	VST1 [V0.H8, V1.H8], (R13); \
	ADD  R10, R13

// func multiplyNEON(dst, src, weights *int16, bias *int32, stride, inputs, outputs int, floor int16)
TEXT ·multiplyNEON(SB), NOSPLIT, $0-58
	MOVD dst+0(FP), R0
	MOVD weights+16(FP), R2
	MOVD bias+24(FP), R3
	MOVD stride+32(FP), R7
	MOVD outputs+48(FP), R12
	MOVH floor+56(FP), R4
	VDUP R4, V8.H8
	LSL  $1, R7              // bytes to the next row of src
	ADD  R7, R7, R8
	ADD  R7, R8, R9
	LSL  $1, R12, R10        // bytes to the next row of dst

nextLanes:
	MOVD   src+8(FP), R1
	MOVD   inputs+40(FP), R5
	VLD1   (R3), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1   (R3), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD1   (R3), [V24.S4, V25.S4, V26.S4, V27.S4]
	VLD1.P 64(R3), [V28.S4, V29.S4, V30.S4, V31.S4]

nextPair:
	FMOVS   (R1)(R7), F1
	FMOVS   (R1)(R8), F2
	FMOVS   (R1)(R9), F3
	FMOVS.P 4(R1), F0
	VLD2.P  32(R2), [V4.H8, V5.H8]
	VLD2.P  32(R2), [V6.H8, V7.H8]
	ACCUMULATE(4, 0, 16)
	ACCUMULATE(6, 0, 18)
	ACCUMULATE(5, 1, 16)
	ACCUMULATE(7, 1, 18)
	SUBS    $2, R5
	BGT     nextPair

	MOVD R0, R13
	FINISH(16)
	FINISH(20)
	FINISH(24)
	FINISH(28)
	ADD  $32, R0
	SUBS $16, R12
	BGT  nextLanes

	RET
