package gcbench;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** A line of JSON for gcbench, as internal/measure/wire describes. */
final class Message {
    private final FileOutputStream out = new FileOutputStream(FileDescriptor.out);
    private final StringBuilder line = new StringBuilder();

    Message begin(String kind) {
        line.setLength(0);
        return open('{').key(kind).open('{');
    }

    void send() throws IOException {
        out.write(line.append("}}\n").toString().getBytes(StandardCharsets.UTF_8));
    }

    /** Returns the line, with a comma if a value came last. */
    private StringBuilder next() {
        boolean first = line.length() == 0 || "{[:".indexOf(line.charAt(line.length() - 1)) >= 0;
        return first ? line : line.append(',');
    }

    Message open(char bracket) {
        next().append(bracket);
        return this;
    }

    Message close(char bracket) {
        line.append(bracket);
        return this;
    }

    Message key(String name) {
        text(name).line.append(':');
        return this;
    }

    Message number(long value) {
        next().append(value);
        return this;
    }

    Message put(String name, long value) {
        return key(name).number(value);
    }

    /** Writes a name, with a question mark for anything that would need escaping. */
    Message text(String value) {
        next().append('"');
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            line.append(c < ' ' || c == '"' || c == '\\' ? '?' : c);
        }
        line.append('"');
        return this;
    }
}
