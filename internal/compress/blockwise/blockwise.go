// Package blockwise works through the independent blocks of one chunk, on the idle
// workers that the chunk's codec.Output offers. Its results do not depend on how
// many there are.
//
// Jobs are passed by value, so that a chunk of one task allocates nothing.
package blockwise

import "github.com/h5filter/h5go/internal/codec"

// taskBytes is about the least work that is worth handing to another goroutine.
const taskBytes = 256 << 10

// A Range is the blocks from First up to End.
type Range struct{ First, End int }

// Covering returns the blocks of blockBytes each that hold the bytes from from up to to.
func Covering(from, to, blockBytes int) Range {
	if from >= to {
		return Range{}
	}
	return Range{First: from / blockBytes, End: (to-1)/blockBytes + 1}
}

// blocksPerTask returns how many blocks of blockBytes each make one task.
func blocksPerTask(blockBytes int) int { return (taskBytes-1)/blockBytes + 1 }

// tasks returns the number of tasks of perTask blocks that r makes.
func (r Range) tasks(perTask int) int { return (r.End - r.First + perTask - 1) / perTask }

// task returns the blocks of task i.
func (r Range) task(i, perTask int) Range {
	first := r.First + i*perTask
	return Range{First: first, End: min(first+perTask, r.End)}
}

// A Job does some work on blocks. Do may run on several goroutines at once, for
// ranges that do not overlap.
type Job interface {
	Do(blocks Range) error
}

// Each does the job for all the blocks, which hold blockBytes of plain data each.
// It returns the error of the first range that failed.
func Each[J Job](out codec.Output, blocks Range, blockBytes int, job J) error {
	perTask := blocksPerTask(blockBytes)
	switch blocks.tasks(perTask) {
	case 0:
		return nil
	case 1:
		return job.Do(blocks)
	}
	return spread(out, blocks, perTask, job)
}

func spread[J Job](out codec.Output, blocks Range, perTask int, job J) error {
	return codec.Spread(out, blocks.tasks(perTask), func(i int) error {
		return job.Do(blocks.task(i, perTask))
	})
}
