package gcbench;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Reads Linux's /proc. Where a file is missing, its figure is unknown. */
final class Proc {
    private static final File TASKS = new File("/proc/self/task");

    private final byte[] buffer = new byte[8192];

    private final boolean aliased = hasAliases();

    static boolean exists() {
        return TASKS.exists();
    }

    private String read(File file) {
        try (FileInputStream in = new FileInputStream(file)) {
            return new String(buffer, 0, Math.max(0, in.read(buffer)), StandardCharsets.ISO_8859_1);
        } catch (IOException missing) {
            return "";
        }
    }

    /** Returns the CPU time of each thread, by its id. */
    Map<String, Long> threadCpuNs() {
        Map<String, Long> times = new HashMap<>();
        String[] ids = TASKS.list();
        for (String id : ids == null ? new String[0] : ids) {
            String line = read(new File(TASKS, id.concat("/schedstat")));
            if (line.indexOf(' ') > 0) {
                times.put(id, Long.parseLong(line, 0, line.indexOf(' '), 10));
            }
        }
        return times;
    }

    String threadName(String id) {
        return read(new File(TASKS, id.concat("/comm"))).trim();
    }

    String status(String key) {
        return field(read(new File("/proc/self/status")), key);
    }

    private static String field(String text, String key) {
        int start = text.indexOf(key);
        int end = text.indexOf('\n', start);
        return start < 0 || end < 0 ? "" : text.substring(start + key.length(), end).trim();
    }

    private static long bytes(String text, String key) {
        String kibibytes = field(text, key);
        return kibibytes.endsWith(" kB") ? Long.parseLong(kibibytes, 0, kibibytes.indexOf(' '), 10) << 10 : -1;
    }

    /** Reports whether a part of the heap's file has several addresses, as under ZGC without generations. */
    private static boolean hasAliases() {
        try (BufferedReader maps = new BufferedReader(new FileReader("/proc/self/maps"))) {
            Set<String> seen = new HashSet<>();
            for (String line = maps.readLine(); line != null; line = maps.readLine()) {
                // What follows the permissions names the part of the file.
                int shared = line.indexOf(" rw-s ");
                if (shared > 0 && !seen.add(line.substring(shared).replace(" ", ""))) {
                    return true;
                }
            }
            return false;
        } catch (IOException missing) {
            return false;
        }
    }

    /**
     * The kernel's peak counts a page once for each of its addresses. Where pages have several, this is
     * the memory now, with the heap's proportional size. That walks the page tables, so it is not read otherwise.
     */
    long peakRssBytes() {
        String status = read(new File("/proc/self/status"));
        if (!aliased) {
            return bytes(status, "VmHWM:");
        }
        String rollup = read(new File("/proc/self/smaps_rollup"));
        long heapBytes = bytes(rollup, "Pss_Shmem:");
        // Linux before 5.3 gives only the sum.
        return heapBytes < 0 ? bytes(rollup, "Pss:") : bytes(status, "RssAnon:") + bytes(status, "RssFile:") + heapBytes;
    }

    void resetPeakRss() {
        try (FileOutputStream out = new FileOutputStream("/proc/self/clear_refs")) {
            out.write('5');
        } catch (IOException refused) {
            // The peak is then that of the whole fork.
        }
    }
}
