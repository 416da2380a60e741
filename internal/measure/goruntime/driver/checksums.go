package driver

// Checksums runs a job's first iterations in this process, measuring nothing.
// They are the reference that every other driver must match.
func Checksums(job *Job, iterations int) []uint64 {
	d, p := &driver{job: job, hurried: true}, job.Program
	groups, pools := prepare(p)
	for id := range p.Threads {
		d.threads = append(d.threads, newThread(d, id, groups, pools))
		d.threads[id].setUp()
		d.threads[id].adoptSharedPools(d.threads[0])
	}
	sums := make([]uint64, iterations)
	for d.iteration = range sums {
		for _, t := range d.threads {
			t.checksum = 0
			for i := range p.Phases {
				phase := &p.Phases[i]
				if phase.Restart {
					t.dropAll()
				}
				for request := phase.FirstOf(t.id, p.Threads); request < phase.End; request += p.Threads {
					t.serve(request, &p.Kinds[t.sequence.NextKind(phase)])
				}
			}
			sums[d.iteration] += t.checksum
		}
	}
	return sums
}
