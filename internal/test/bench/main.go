// Bench measures the module's filters beside two peers: hdf5plugin's C filters,
// and expert.py. It prints the ratios as Markdown. Run it with make bench;
// docs/performance.md gives the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/h5filter/h5go/internal/test/testenv"
)

var (
	condaDir = flag.String("conda", filepath.Join(os.Getenv("H5FILTER_CACHE"), "conda"),
		"the `directory` of the conda environments peer, peer-1.14 and expert")
	scratchDir = flag.String("dir", "/dev/shm", "a `directory` on a tmpfs")
	docsDir    = flag.String("docs", "", "rewrite the pages and charts in this `directory`, unless -only or -cpu is given")
	only       = flag.String("only", "", "measure only the rows whose \"GROUP: ARRAY SPEC CHUNK\" matches this `pattern`")
	full       = flag.Bool("full", false, "give every array every setting, not every second one")
	rounds     = flag.Int("rounds", 7, "the best of at most this many rounds counts")
	patience   = flag.Duration("patience", 5*time.Second, "after three rounds of a row, start no further one after this long")
	cpuTime    = flag.Bool("cpu", false, "count processor time, which a busy machine disturbs less; more cores then gain nothing")
	serving    = flag.Bool("serve", false, "do the jobs on the standard input; the benchmark starts itself with this")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if *serving {
		err = serve(ctx)
	} else {
		err = run(ctx)
	}
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	if *rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	rows, err := chooseRows()
	if err != nil {
		return err
	}
	versions, err := measureAll(ctx, rows)
	if err != nil {
		return err
	}
	conditions := describeRun(versions)
	fmt.Printf("%s\n%s", cellsPage(rows, conditions), summary(rows, conditions))
	if *docsDir == "" || *only != "" || *cpuTime {
		return nil
	}
	return writeDocs(*docsDir, rows, conditions)
}

// chooseRows returns the rows that the flags ask for, and whose arrays are at hand.
func chooseRows() ([]row, error) {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return nil, err
	}
	_, haveCorpus := testenv.CorpusDir()
	if !haveCorpus {
		log.Print("no real data: set H5FILTER_CORPUS to measure it too")
	}
	rows := where(plan(*full), func(r row) bool {
		atHand := haveCorpus || !slices.Contains(realArrays, r.array)
		return atHand && wanted.MatchString(r.name())
	})
	if len(rows) == 0 {
		return nil, fmt.Errorf("no row matches %q", *only)
	}
	return rows, nil
}

func describeRun(versions string) string {
	clock := "Elapsed"
	if *cpuTime {
		clock = "Processor"
	}
	return fmt.Sprintf("%s, %d cores, %s. %s time, best of up to %d rounds.\n%s\n",
		processor(), runtime.GOMAXPROCS(0), runtime.Version(), clock, *rounds, versions)
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info)
	if match == nil {
		return runtime.GOARCH
	}
	return string(match[1])
}
