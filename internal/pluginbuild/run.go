package pluginbuild

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"time"
)

// run returns a tool's standard output. The tool's temporary files go into the
// work directory, so that none is left when it is killed.
func (b *builder) run(ctx context.Context, name string, args ...string) ([]byte, error) {
	var complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=1", "GOTMPDIR="+b.work, "TMPDIR="+b.work)
	if b.env.GOFLAGS != "" {
		cmd.Env = append(cmd.Env, "GOFLAGS="+b.env.GOFLAGS)
	}
	cmd.Stderr = &complaints
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if err != nil && complaints.Len() > 0 {
		err = fmt.Errorf("%w\n%s", err, bytes.TrimSpace(complaints.Bytes()))
	}
	return out, err
}

// askGo decodes the JSON that the go command prints.
func (b *builder) askGo(ctx context.Context, answer any, args ...string) error {
	out, err := b.run(ctx, "go", args...)
	if err != nil {
		return err
	}
	return json.Unmarshal(out, answer)
}
