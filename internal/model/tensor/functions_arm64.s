//go:build !purego

#include "textflag.h"
#include "arm64.h"

// SUM adds up the lanes of V0, into each of them.
#define SUM \
	VFADDP(0, 0, 0) \
	VFADDP(0, 0, 0)

// NEXT counts values off R1, and loops until none is left.
#define NEXT(count, loop) \
	SUBS $count, R1 \
	BGT  loop

// HORNER sets V3 to V3 × x + coefficient.
#define HORNER(x, coefficient) \
	VMOV  coefficient.B16, V4.B16 \
	VFMLA x.S4, V3.S4, V4.S4      \
	VMOV  V4.B16, V3.B16

// func sumSquares(x []float32) float32
TEXT ·sumSquares(SB), NOSPLIT, $0-28
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1
	VEOR V0.B16, V0.B16, V0.B16
	VEOR V1.B16, V1.B16, V1.B16

loop:
	VLD1.P 32(R0), [V2.S4, V3.S4]
	VFMLA  V2.S4, V2.S4, V0.S4
	VFMLA  V3.S4, V3.S4, V1.S4
	NEXT(8, loop)

	VFADD(1, 0, 0)
	SUM
	FMOVS F0, ret+24(FP)
	RET

// func round(dst []int16, src []float32, scale float32)
TEXT ·round(SB), NOSPLIT, $0-52
	MOVD  dst_base+0(FP), R2
	MOVD  src_base+24(FP), R0
	MOVD  src_len+32(FP), R1
	FMOVS scale+48(FP), F2
	VDUP  V2.S[0], V2.S4

loop:
	VLD1.P 32(R0), [V0.S4, V1.S4]
	VFMUL(2, 0, 0)
	VFMUL(2, 1, 1)
	VFCVTNS(0, 0)
	VFCVTNS(1, 1)
	VUZP1  V1.H8, V0.H8, V0.H8
	VST1.P [V0.H8], 16(R2)
	NEXT(8, loop)

	RET

// func add(x, addend []float32) (sum float32)
TEXT ·add(SB), NOSPLIT, $0-52
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1
	MOVD addend_base+24(FP), R2
	VEOR V0.B16, V0.B16, V0.B16

loop:
	VLD1   (R0), [V1.S4]
	VLD1.P 16(R2), [V2.S4]
	VFADD(2, 1, 1)
	VST1.P [V1.S4], 16(R0)
	VFADD(1, 0, 0)
	NEXT(4, loop)

	SUM
	FMOVS F0, sum+48(FP)
	RET

// func normalize(x, gain, bias []float32, mean, scale float32)
TEXT ·normalize(SB), NOSPLIT, $0-80
	MOVD  x_base+0(FP), R0
	MOVD  x_len+8(FP), R1
	MOVD  gain_base+24(FP), R2
	MOVD  bias_base+48(FP), R3
	FMOVS mean+72(FP), F3
	FMOVS scale+76(FP), F4
	VDUP  V3.S[0], V3.S4
	VDUP  V4.S[0], V4.S4

loop:
	VLD1   (R0), [V0.S4]
	VLD1.P 16(R2), [V1.S4]
	VLD1.P 16(R3), [V2.S4]
	VFSUB(3, 0, 0)
	VFMUL(4, 1, 1)
	VFMLA  V1.S4, V0.S4, V2.S4
	VST1.P [V2.S4], 16(R0)
	NEXT(4, loop)

	RET

// func gelu(x []float32)
TEXT ·gelu(SB), NOSPLIT, $0-24
	MOVD    x_base+0(FP), R0
	MOVD    x_len+8(FP), R1
	MOVD    $·geluConstants(SB), R2
	VLD4R.P 16(R2), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD4R.P 16(R2), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD3R   (R2), [V24.S4, V25.S4, V26.S4]

loop:
	VLD1   (R0), [V0.S4]
	VFMAX(16, 0, 0)
	VFMIN(17, 0, 1)
	VFMUL(1, 1, 2)
	VMOV   V18.B16, V3.B16
	HORNER(V2, V19)
	HORNER(V2, V20)
	HORNER(V2, V21)
	HORNER(V2, V22)
	HORNER(V2, V23)
	HORNER(V2, V24)
	HORNER(V2, V25)
	HORNER(V1, V26)
	VFMUL(3, 0, 0)
	VST1.P [V0.S4], 16(R0)
	NEXT(4, loop)

	RET

// START goes back to the first value.
#define START \
	MOVD x_base+0(FP), R0 \
	MOVD x_len+8(FP), R1

// func softmax(x []float32, scale float32)
TEXT ·softmax(SB), NOSPLIT, $0-28
	FMOVS   scale+24(FP), F6
	VDUP    V6.S[0], V6.S4
	MOVD    $·exp2Constants(SB), R2
	VLD4R.P 16(R2), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD2R   (R2), [V20.S4, V21.S4]
	START
	VLD1    (R0), [V5.S4]

greatest:
	VLD1.P 16(R0), [V1.S4]
	VFMAX(1, 5, 5)
	NEXT(4, greatest)

	VFMAXV(5, 5)
	VDUP V5.S[0], V5.S4
	VEOR V0.B16, V0.B16, V0.B16
	START

power:
	VLD1   (R0), [V1.S4]
	VFSUB(5, 1, 1)
	VFMUL(6, 1, 1)
	VFMAX(16, 1, 1)
	VFCVTNS(1, 2)              // the whole part
	VSCVTF(2, 3)
	VFSUB(3, 1, 1)             // the fraction
	VMOV   V17.B16, V3.B16
	HORNER(V1, V18)
	HORNER(V1, V19)
	HORNER(V1, V20)
	HORNER(V1, V21)
	VSHL   $23, V2.S4, V2.S4
	VADD   V2.S4, V3.S4, V3.S4 // adds the whole part to the exponent
	VST1.P [V3.S4], 16(R0)
	VFADD(3, 0, 0)
	NEXT(4, power)

	SUM
	FDIVS F0, F21, F0 // the last coefficient is 1
	VDUP  V0.S[0], V0.S4
	START

divide:
	VLD1   (R0), [V1.S4]
	VFMUL(0, 1, 1)
	VST1.P [V1.S4], 16(R0)
	NEXT(4, divide)

	RET
