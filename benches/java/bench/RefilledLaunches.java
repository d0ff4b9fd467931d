package bench;

/** The arguments are built, checked and laid out anew for each launch. */
public class RefilledLaunches extends CheckedLaunches {
    @Override
    public void launch() {
        for (int i = 0; i < BATCH; i++) {
            function.launch(1, 1, arguments.clear().add(a).add(b).addInt(i));
        }
    }
}
