package gcbench;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** Reads Linux's /proc. Where a file is missing, its figure is unknown. */
final class Proc {
    private static final File TASKS = new File("/proc/self/task");

    private final byte[] buffer = new byte[8192];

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
        String status = read(new File("/proc/self/status"));
        int start = status.indexOf(key);
        int end = status.indexOf('\n', start);
        return start < 0 || end < 0 ? "" : status.substring(start + key.length(), end).trim();
    }

    long peakRssBytes() {
        String kibibytes = status("VmHWM:");
        return kibibytes.endsWith(" kB") ? Long.parseLong(kibibytes, 0, kibibytes.indexOf(' '), 10) << 10 : -1;
    }

    void resetPeakRss() {
        try (FileOutputStream out = new FileOutputStream("/proc/self/clear_refs")) {
            out.write('5');
        } catch (IOException refused) {
            // The peak is then that of the whole fork.
        }
    }
}
