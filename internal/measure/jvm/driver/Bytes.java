package gcbench;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Byte arrays, whose first four bytes are their value. */
final class Bytes {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    /** With its header, a leaf is the 24 bytes of program.Leaf. */
    private static final int LEAF_LENGTH = 8;

    private Bytes() {}

    static int value(Object array) {
        return (int) INTS.get((byte[]) array, 0);
    }

    static void setValue(Object array, int value) {
        INTS.set((byte[]) array, 0, value);
    }

    static byte[] leaf(int value) {
        byte[] leaf = new byte[LEAF_LENGTH];
        setValue(leaf, value);
        return leaf;
    }
}
