//go:build !purego

#include "textflag.h"

// ACCUMULATE adds a pair of inputs, times their weights in Y8 and Y9, to 16 sums.
#define ACCUMULATE(pair, low, high) \
	VPBROADCASTD pair, Y10     \
	VPMADDWD     Y8, Y10, Y11  \
	VPMADDWD     Y9, Y10, Y12  \
	VPADDD       Y11, low, low \
	VPADDD       Y12, high, high

// FINISH scales 16 sums down, clamps them and stores them in order.
#define FINISH(low, high, target) \
	VPSRAD    $12, low, low   \
	VPSRAD    $12, high, high \
	VPACKSSDW high, low, low  \
	VPERMQ    $0xd8, low, low \
	VPMAXSW   Y13, low, low   \
	VMOVDQU   low, target

// func multiplyAVX2(dst, src, weights *int16, bias *int32, stride, inputs, outputs int, floor int16)
TEXT ·multiplyAVX2(SB), NOSPLIT, $0-58
	MOVQ         dst+0(FP), DI
	MOVQ         weights+16(FP), BX
	MOVQ         bias+24(FP), DX
	MOVQ         stride+32(FP), R8
	MOVQ         outputs+48(FP), R12
	MOVWLZX      floor+56(FP), AX
	VMOVD        AX, X13
	VPBROADCASTW X13, Y13
	SHLQ         $1, R8            // bytes to the next row of src
	LEAQ         (R8)(R8*2), R9
	LEAQ         (R12)(R12*1), R10 // bytes to the next row of dst
	LEAQ         (R10)(R10*2), R11

nextLanes:
	MOVQ    src+8(FP), SI
	MOVQ    inputs+40(FP), CX
	VMOVDQU (DX), Y0
	VMOVDQU 32(DX), Y1
	VMOVDQA Y0, Y2
	VMOVDQA Y1, Y3
	VMOVDQA Y0, Y4
	VMOVDQA Y1, Y5
	VMOVDQA Y0, Y6
	VMOVDQA Y1, Y7

nextPair:
	VMOVDQU (BX), Y8
	VMOVDQU 32(BX), Y9
	ACCUMULATE((SI), Y0, Y1)
	ACCUMULATE((SI)(R8*1), Y2, Y3)
	ACCUMULATE((SI)(R8*2), Y4, Y5)
	ACCUMULATE((SI)(R9*1), Y6, Y7)
	ADDQ    $64, BX
	ADDQ    $4, SI
	SUBQ    $2, CX
	JG      nextPair

	FINISH(Y0, Y1, (DI))
	FINISH(Y2, Y3, (DI)(R10*1))
	FINISH(Y4, Y5, (DI)(R10*2))
	FINISH(Y6, Y7, (DI)(R11*1))
	ADDQ $32, DI
	ADDQ $64, DX
	SUBQ $16, R12
	JG   nextLanes

	VZEROUPPER
	RET
