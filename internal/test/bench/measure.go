package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"
)

// readsPerRound is more than one because a read is short, and so noisier than a write.
const readsPerRound = 2

// leastRounds is how many rounds even a slow row gets. With fewer, one noisy moment can make it the worst cell.
const leastRounds = 3

// arrayInfo is what arrays.py says of an array.
type arrayInfo struct {
	Shape    []int
	ElemSize int
}

// measureAll fills in the rows, and returns the versions of the peers.
func measureAll(ctx context.Context, rows []row) (versions string, err error) {
	dir, err := os.MkdirTemp(*scratchDir, "h5filter-bench")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	usual, err := startTeam(ctx, "peer")
	if err != nil {
		return "", err
	}
	defer usual.stop()
	// Some of the specialised C filters fail on HDF5 2.
	older, err := startTeam(ctx, "peer-1.14")
	if err != nil {
		return "", err
	}
	defer older.stop()
	usual[expert], err = start(python(ctx, "expert", "peer.py", "expert"))
	if err != nil {
		return "", err
	}
	defer usual[expert].stop()

	j := job{Scratch: filepath.Join(dir, "scratch.h5"), Reads: readsPerRound, CPUTime: *cpuTime}
	var info arrayInfo
	for i := range rows {
		r := &rows[i]
		log.Printf("%d/%d %s", i+1, len(rows), r.name())
		arrayPath := filepath.Join(dir, r.array+".h5")
		if arrayPath != j.Array {
			_ = os.Remove(j.Array) // only to save room; there is none the first time
			j.Array = arrayPath
			if info, err = makeArray(ctx, r.array, arrayPath); err != nil {
				return "", err
			}
		}
		j.Spec = r.spec
		j.Shape, j.Chunk = r.shapes(info)
		r.bytes = info.ElemSize
		for _, n := range j.Shape {
			r.bytes *= n
		}
		contestants := usual
		if r.group == specialised {
			contestants = older
		}
		if err := r.measure(contestants, j); err != nil {
			return "", fmt.Errorf("%s: %w", r.name(), err)
		}
	}
	return fmt.Sprintf("The C filters: %s; for %s, %s. The expert: %s.", usual[cFilters].versions,
		specialised, older[cFilters].versions, usual[expert].versions), nil
}

func makeArray(ctx context.Context, name, path string) (info arrayInfo, err error) {
	cmd := python(ctx, "peer", "arrays.py", name, path)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return info, fmt.Errorf("making the array %s: %w", name, err)
	}
	err = json.Unmarshal(out, &info)
	return info, err
}

// measure keeps each way's best times. The ways take turns, so that a noisy
// moment does not fall on one alone, and all get the same number of rounds.
func (r *row) measure(contestants team, j job) error {
	r.best = map[way]*timing{}
	begin := time.Now()
	for round := 1; round <= *rounds; round++ {
		for _, w := range r.ways() {
			j.Way = w
			got, err := contestants[w].do(j)
			if err != nil {
				return fmt.Errorf("%s: %w", w, err)
			}
			if err := r.record(w, got); err != nil {
				return err
			}
		}
		if round >= leastRounds && time.Since(begin) > *patience {
			break
		}
	}
	return nil
}

// record checks what a way read back, and keeps its times where they are the best so far.
func (r *row) record(w way, got *timing) error {
	if r.best[w] == nil {
		r.best[w] = got
	}
	if got.Altered != "" && !r.lossy() {
		return fmt.Errorf("%s: the data read back differs from the data written", w)
	}
	if got.Altered != r.best[cFilters].Altered {
		return fmt.Errorf("%s: the data read back differs from the C filter's", w)
	}
	for op, seconds := range got.Seconds {
		r.best[w].Seconds[op] = min(r.best[w].Seconds[op], seconds)
	}
	return nil
}
