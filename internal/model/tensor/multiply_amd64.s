//go:build !purego

#include "textflag.h"

// Both kernels keep a tile of sums in registers while they run along its rows.
//
//	DI, R10  the next row of dst, and the bytes to the one after
//	AX, R8   the tile's first row of values, and the bytes to the next; R9 is 3 × R8
//	DX       the tile's row scales
//	R12      rows left
//	SI, BX   the next pair of values, and their weights
//	CX       inputs left
#define START \
	MOVQ s_dst_base+0(FP), DI        \
	MOVQ s_stride+24(FP), R10        \
	MOVQ s_values_base+32(FP), AX    \
	MOVQ s_rowScales_base+56(FP), DX \
	MOVQ s_rows+80(FP), R12          \
	MOVQ s_inputs+88(FP), R8         \
	SHLQ $2, R10                     \
	SHLQ $1, R8                      \
	LEAQ (R8)(R8*2), R9

#define START_TILE \
	MOVQ AX, SI                  \
	MOVQ s_pairs_base+96(FP), BX \
	MOVQ s_inputs+88(FP), CX

#define CLEAR2(low, high) \
	VPXOR low, low, low \
	VPXOR high, high, high

// ACCUMULATE2 adds a pair of values, times their weights in Y8 and Y9, to a row's 16 sums.
#define ACCUMULATE2(pair, low, high) \
	VPBROADCASTD pair, Y10     \
	VPMADDWD     Y8, Y10, Y11  \
	VPMADDWD     Y9, Y10, Y12  \
	VPADDD       Y11, low, low \
	VPADDD       Y12, high, high

// FINISH scales a row's sums by its own scale and those at SI, adds the bias at BX, and stores them.
#define FINISH(low, high, size, rowScale, scale) \
	VBROADCASTSS (DX), rowScale            \
	VCVTDQ2PS    low, low                  \
	VCVTDQ2PS    high, high                \
	VMULPS       (SI), rowScale, scale     \
	VFMADD213PS  (BX), scale, low          \
	VMULPS       size(SI), rowScale, scale \
	VFMADD213PS  size(BX), scale, high     \
	VMOVUPS      low, (DI)                 \
	VMOVUPS      high, size(DI)            \
	ADDQ         $4, DX                    \
	ADDQ         R10, DI

// func multiplyAVX2(s strip)
TEXT ·multiplyAVX2(SB), NOSPLIT, $0-168
	START

tile:
	START_TILE
	CLEAR2(Y0, Y1)
	CLEAR2(Y2, Y3)
	CLEAR2(Y4, Y5)
	CLEAR2(Y6, Y7)
	PCALIGN $32

pair:
	VMOVDQU (BX), Y8
	VMOVDQU 32(BX), Y9
	ACCUMULATE2((SI), Y0, Y1)
	ACCUMULATE2((SI)(R8*1), Y2, Y3)
	ACCUMULATE2((SI)(R8*2), Y4, Y5)
	ACCUMULATE2((SI)(R9*1), Y6, Y7)
	ADDQ    $64, BX
	ADDQ    $4, SI
	SUBQ    $2, CX
	JG      pair

	MOVQ s_scales_base+120(FP), SI
	MOVQ s_bias_base+144(FP), BX
	FINISH(Y0, Y1, 32, Y8, Y9)
	FINISH(Y2, Y3, 32, Y8, Y9)
	FINISH(Y4, Y5, 32, Y8, Y9)
	FINISH(Y6, Y7, 32, Y8, Y9)
	LEAQ (AX)(R8*4), AX
	SUBQ $4, R12
	JG   tile

	VZEROUPPER
	RET

#define CLEAR512(low, high) \
	VPXORD low, low, low \
	VPXORD high, high, high

// ACCUMULATE512 adds a pair of values, times their weights in Z0 and Z1, to a row's 32 sums.
#define ACCUMULATE512(pair, low, high) \
	VPBROADCASTD pair, Z2    \
	VPDPWSSD     Z0, Z2, low \
	VPDPWSSD     Z1, Z2, high

// func multiplyAVX512(s strip)
TEXT ·multiplyAVX512(SB), NOSPLIT, $0-168
	START
	MOVQ R8, R13
	SHLQ $4, R13                  // bytes to the second panel
	MOVQ s_pairs_base+96(FP), R14
	LEAQ (R14)(R13*2), R14        // the next strip's weights, fetched a little at a time

tile:
	START_TILE
	LEAQ (AX)(R8*4), R11 // the tile's fifth row
	CLEAR512(Z16, Z17)
	CLEAR512(Z18, Z19)
	CLEAR512(Z20, Z21)
	CLEAR512(Z22, Z23)
	CLEAR512(Z24, Z25)
	CLEAR512(Z26, Z27)
	CLEAR512(Z28, Z29)
	CLEAR512(Z30, Z31)
	PCALIGN $32

pair:
	VMOVDQU32  (BX), Z0
	VMOVDQU32  (BX)(R13*1), Z1
	PREFETCHT1 (R14)
	ACCUMULATE512((SI), Z16, Z17)
	ACCUMULATE512((SI)(R8*1), Z18, Z19)
	ACCUMULATE512((SI)(R8*2), Z20, Z21)
	ACCUMULATE512((SI)(R9*1), Z22, Z23)
	ACCUMULATE512((R11), Z24, Z25)
	ACCUMULATE512((R11)(R8*1), Z26, Z27)
	ACCUMULATE512((R11)(R8*2), Z28, Z29)
	ACCUMULATE512((R11)(R9*1), Z30, Z31)
	ADDQ       $16, R14
	ADDQ       $64, BX
	ADDQ       $4, SI
	ADDQ       $4, R11
	SUBQ       $2, CX
	JG         pair

	MOVQ s_scales_base+120(FP), SI
	MOVQ s_bias_base+144(FP), BX
	FINISH(Z16, Z17, 64, Z0, Z1)
	FINISH(Z18, Z19, 64, Z0, Z1)
	FINISH(Z20, Z21, 64, Z0, Z1)
	FINISH(Z22, Z23, 64, Z0, Z1)
	FINISH(Z24, Z25, 64, Z0, Z1)
	FINISH(Z26, Z27, 64, Z0, Z1)
	FINISH(Z28, Z29, 64, Z0, Z1)
	FINISH(Z30, Z31, 64, Z0, Z1)
	LEAQ (AX)(R8*8), AX
	SUBQ $8, R12
	JG   tile

	VZEROUPPER
	RET
