package wire

import "os"

func exitWithParent() {
	parent, err := os.FindProcess(os.Getppid())
	if err != nil {
		return // the closed pipe still ends the fork, after its iteration
	}
	go func() {
		if _, err := parent.Wait(); err == nil {
			os.Exit(1)
		}
	}()
}
