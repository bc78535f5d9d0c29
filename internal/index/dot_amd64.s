#include "textflag.h"

// func dotAVX2(a, b *byte, count int) int32
// The count is a positive multiple of 32.
TEXT ·dotAVX2(SB), NOSPLIT, $0-28
	MOVQ  a+0(FP), SI
	MOVQ  b+8(FP), DI
	MOVQ  count+16(FP), CX
	VPXOR Y0, Y0, Y0

next:
	VPMOVSXBW (SI), Y1
	VPMOVSXBW (DI), Y2
	VPMOVSXBW 16(SI), Y3
	VPMOVSXBW 16(DI), Y4
	VPMADDWD  Y1, Y2, Y1
	VPMADDWD  Y3, Y4, Y3
	VPADDD    Y1, Y3, Y1
	VPADDD    Y1, Y0, Y0
	ADDQ      $32, SI
	ADDQ      $32, DI
	SUBQ      $32, CX
	JG        next

	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPHADDD      X0, X0, X0
	VPHADDD      X0, X0, X0
	VMOVD        X0, AX
	VZEROUPPER
	MOVL         AX, ret+24(FP)
	RET
