/** Keeps 16 MiB live, and collects once, twice and three times between lines of output. */
public class Subject {
    static byte[][] kept = new byte[1 << 14][];

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < kept.length; i++) {
            kept[i] = new byte[1 << 10];
        }
        for (int cycles = 1; cycles <= 3; cycles++) {
            System.out.println("begin");
            Thread.sleep(150); // for the line to arrive
            for (int i = 0; i < cycles; i++) {
                System.gc();
            }
            System.out.println("end");
        }
    }
}
