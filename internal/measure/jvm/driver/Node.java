package gcbench;

/**
 * An object with a value and one reference. Subclasses add references, and those in Nodes, which
 * nodes.go writes, add padding.
 */
class Node {
    int value;
    Object f0;

    static class Of2 extends Node {
        Object f1;
    }

    static class Of4 extends Of2 {
        Object f2, f3;
    }

    static class Of8 extends Of4 {
        Object f4, f5, f6, f7;
    }

    final Object get(int field) {
        return field == 0 ? f0 : field == 1 ? ((Of2) this).f1 : getFar(field);
    }

    final void set(int field, Object to) {
        if (field == 0) {
            f0 = to;
        } else if (field == 1) {
            ((Of2) this).f1 = to;
        } else {
            setFar(field, to);
        }
    }

    private Object getFar(int field) {
        switch (field) {
            case 2: return ((Of4) this).f2;
            case 3: return ((Of4) this).f3;
            case 4: return ((Of8) this).f4;
            case 5: return ((Of8) this).f5;
            case 6: return ((Of8) this).f6;
            default: return ((Of8) this).f7;
        }
    }

    private void setFar(int field, Object to) {
        switch (field) {
            case 2: ((Of4) this).f2 = to; break;
            case 3: ((Of4) this).f3 = to; break;
            case 4: ((Of8) this).f4 = to; break;
            case 5: ((Of8) this).f5 = to; break;
            case 6: ((Of8) this).f6 = to; break;
            default: ((Of8) this).f7 = to;
        }
    }
}
