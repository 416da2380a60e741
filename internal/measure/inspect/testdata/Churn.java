/** Allocates 2 GiB once a line comes in, and then collects. */
public class Churn {
    static volatile byte[] sink;

    static void allocate(int kib) {
        for (int i = 0; i < kib; i++) {
            sink = new byte[1008];
        }
    }

    public static void main(String[] args) throws Exception {
        allocate(200_000);
        System.out.println("ready");
        System.in.read();
        allocate(2 << 20);
        Thread.sleep(200);
        System.gc();
        Thread.sleep(60_000);
    }
}
