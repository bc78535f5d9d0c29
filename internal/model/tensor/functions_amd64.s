//go:build !purego

#include "textflag.h"

// REDUCE combines the eight lanes of Y0 with op, into the first.
#define REDUCE(op) \
	VEXTRACTF128 $1, Y0, X1    \
	op           X1, X0, X0    \
	VPERMILPS    $0x4e, X0, X1 \
	op           X1, X0, X0    \
	VMOVSHDUP    X0, X1        \
	op           X1, X0, X0

// NEXT moves the index in AX on by count values, and loops until it reaches CX.
#define NEXT(count, loop) \
	ADDQ $count, AX \
	CMPQ AX, CX     \
	JL   loop

// func sumSquares(x []float32) float32
TEXT ·sumSquares(SB), NOSPLIT, $0-28
	MOVQ   x_base+0(FP), SI
	MOVQ   x_len+8(FP), CX
	XORQ   AX, AX
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3

loop:
	VMOVUPS     (SI)(AX*4), Y4
	VMOVUPS     32(SI)(AX*4), Y5
	VMOVUPS     64(SI)(AX*4), Y6
	VMOVUPS     96(SI)(AX*4), Y7
	VFMADD231PS Y4, Y4, Y0
	VFMADD231PS Y5, Y5, Y1
	VFMADD231PS Y6, Y6, Y2
	VFMADD231PS Y7, Y7, Y3
	NEXT(32, loop)

	VADDPS Y1, Y0, Y0
	VADDPS Y3, Y2, Y2
	VADDPS Y2, Y0, Y0
	REDUCE(VADDPS)
	VMOVSS X0, ret+24(FP)
	VZEROUPPER
	RET

// func round(dst []int16, src []float32, scale float32)
TEXT ·round(SB), NOSPLIT, $0-52
	MOVQ         dst_base+0(FP), DI
	MOVQ         src_base+24(FP), SI
	MOVQ         src_len+32(FP), CX
	VBROADCASTSS scale+48(FP), Y2
	XORQ         AX, AX

loop:
	VMULPS    (SI)(AX*4), Y2, Y0
	VMULPS    32(SI)(AX*4), Y2, Y1
	VCVTPS2DQ Y0, Y0
	VCVTPS2DQ Y1, Y1
	VPACKSSDW Y1, Y0, Y0
	VPERMQ    $0xd8, Y0, Y0
	VMOVDQU   Y0, (DI)(AX*2)
	NEXT(16, loop)

	VZEROUPPER
	RET

// func add(x, addend []float32) (sum float32)
TEXT ·add(SB), NOSPLIT, $0-52
	MOVQ   x_base+0(FP), DI
	MOVQ   x_len+8(FP), CX
	MOVQ   addend_base+24(FP), SI
	XORQ   AX, AX
	VXORPS Y0, Y0, Y0

loop:
	VMOVUPS (DI)(AX*4), Y1
	VADDPS  (SI)(AX*4), Y1, Y1
	VMOVUPS Y1, (DI)(AX*4)
	VADDPS  Y1, Y0, Y0
	NEXT(8, loop)

	REDUCE(VADDPS)
	VMOVSS X0, sum+48(FP)
	VZEROUPPER
	RET

// func normalize(x, gain, bias []float32, mean, scale float32)
TEXT ·normalize(SB), NOSPLIT, $0-80
	MOVQ         x_base+0(FP), DI
	MOVQ         x_len+8(FP), CX
	MOVQ         gain_base+24(FP), SI
	MOVQ         bias_base+48(FP), BX
	VBROADCASTSS mean+72(FP), Y2
	VBROADCASTSS scale+76(FP), Y3
	XORQ         AX, AX

loop:
	VMOVUPS     (DI)(AX*4), Y0
	VSUBPS      Y2, Y0, Y0
	VMULPS      (SI)(AX*4), Y3, Y1
	VFMADD213PS (BX)(AX*4), Y1, Y0
	VMOVUPS     Y0, (DI)(AX*4)
	NEXT(8, loop)

	VZEROUPPER
	RET

// func gelu(x []float32)
TEXT ·gelu(SB), NOSPLIT, $0-24
	MOVQ         x_base+0(FP), DI
	MOVQ         x_len+8(FP), CX
	LEAQ         ·geluConstants(SB), SI
	VBROADCASTSS (SI), Y4
	VBROADCASTSS 4(SI), Y5
	VBROADCASTSS 8(SI), Y6
	VBROADCASTSS 12(SI), Y7
	VBROADCASTSS 16(SI), Y8
	VBROADCASTSS 20(SI), Y9
	VBROADCASTSS 24(SI), Y10
	VBROADCASTSS 28(SI), Y11
	VBROADCASTSS 32(SI), Y12
	VBROADCASTSS 36(SI), Y13
	VBROADCASTSS 40(SI), Y14
	XORQ         AX, AX

loop:
	VMAXPS      (DI)(AX*4), Y4, Y0
	VMINPS      Y5, Y0, Y1
	VMULPS      Y1, Y1, Y2
	VMOVAPS     Y6, Y3
	VFMADD213PS Y7, Y2, Y3
	VFMADD213PS Y8, Y2, Y3
	VFMADD213PS Y9, Y2, Y3
	VFMADD213PS Y10, Y2, Y3
	VFMADD213PS Y11, Y2, Y3
	VFMADD213PS Y12, Y2, Y3
	VFMADD213PS Y13, Y2, Y3
	VFMADD213PS Y14, Y1, Y3
	VMULPS      Y3, Y0, Y0
	VMOVUPS     Y0, (DI)(AX*4)
	NEXT(8, loop)

	VZEROUPPER
	RET

// func softmax(x []float32, scale float32)
TEXT ·softmax(SB), NOSPLIT, $0-28
	MOVQ         x_base+0(FP), DI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSS scale+24(FP), Y6
	LEAQ         ·exp2Constants(SB), SI
	VBROADCASTSS (SI), Y7
	VBROADCASTSS 4(SI), Y8
	VBROADCASTSS 8(SI), Y9
	VBROADCASTSS 12(SI), Y10
	VBROADCASTSS 16(SI), Y11
	VBROADCASTSS 20(SI), Y12
	VMOVUPS      (DI), Y0
	XORQ         AX, AX

greatest:
	VMOVUPS (DI)(AX*4), Y1
	VMAXPS  32(DI)(AX*4), Y1, Y1
	VMAXPS  Y1, Y0, Y0
	NEXT(16, greatest)

	REDUCE(VMAXPS)
	VBROADCASTSS X0, Y5
	VXORPS       Y0, Y0, Y0
	XORQ         AX, AX

power:
	VMOVUPS     (DI)(AX*4), Y1
	VSUBPS      Y5, Y1, Y1
	VMULPS      Y6, Y1, Y1
	VMAXPS      Y7, Y1, Y1
	VCVTPS2DQ   Y1, Y2         // the whole part
	VCVTDQ2PS   Y2, Y3
	VSUBPS      Y3, Y1, Y1     // the fraction
	VMOVAPS     Y8, Y3
	VFMADD213PS Y9, Y1, Y3
	VFMADD213PS Y10, Y1, Y3
	VFMADD213PS Y11, Y1, Y3
	VFMADD213PS Y12, Y1, Y3
	VPSLLD      $23, Y2, Y2
	VPADDD      Y2, Y3, Y3     // adds the whole part to the exponent
	VMOVUPS     Y3, (DI)(AX*4)
	VADDPS      Y3, Y0, Y0
	NEXT(8, power)

	REDUCE(VADDPS)
	VDIVSS       X0, X12, X0 // the last coefficient is 1
	VBROADCASTSS X0, Y0
	XORQ         AX, AX

divide:
	VMULPS  (DI)(AX*4), Y0, Y1
	VMOVUPS Y1, (DI)(AX*4)
	NEXT(8, divide)

	VZEROUPPER
	RET
