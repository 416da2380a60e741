package merge

import (
	"path/filepath"

	"github.com/gcbench/gcbench/internal/record"
)

// joinSites gathers the runs' call sites, and their profiles. Of a cell that several profiled, the first's are kept.
func joinSites(runs []*record.Run) (sites []record.CellSites, files []file, notes []string) {
	places := map[string]int{}
	for _, run := range runs {
		own, err := run.ReadSites()
		if err != nil {
			notes = append(notes, "some call sites are left out: "+err.Error())
		}
		for _, cell := range own {
			switch place, found := places[cell.Key()]; {
			case !found:
				places[cell.Key()] = len(sites)
				sites = append(sites, cell)
			case sites[place].Unavailable != "":
				sites[place] = cell
			default:
				continue
			}
			for _, name := range cell.Profiles() {
				files = append(files, file{filepath.Join(run.Source, name), name})
			}
		}
	}
	return sites, files, notes
}
