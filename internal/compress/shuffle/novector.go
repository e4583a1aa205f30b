//go:build !(amd64 || arm64) || purego || noasm

package shuffle

var useVector = false

func moveBytesVector(direction, []byte, int, []byte, int, int) int { return 0 }

func moveBitsVector(direction, []byte, int, []byte) bool { return false }
