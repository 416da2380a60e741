package driver

// Checksums runs a job's first iterations in this process, measuring nothing.
// They are the reference that every other driver must match.
func Checksums(job *Job, iterations int) []uint64 {
	d := &driver{job: job}
	groups, pools := prepare(job.Program)
	for id := range job.Program.Threads {
		d.threads = append(d.threads, newThread(d, id, groups, pools))
		d.threads[id].fillPools()
		d.threads[id].adoptSharedPools(d.threads[0])
	}
	sums := make([]uint64, iterations)
	for d.iteration = range sums {
		for request := range job.Program.Requests {
			t := d.threads[request%job.Program.Threads]
			t.checksum = 0
			t.serve(request)
			sums[d.iteration] += t.checksum
		}
	}
	return sums
}
