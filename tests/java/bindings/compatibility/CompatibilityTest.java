package bindings.compatibility;

import static bindings.Scenario.*;

import java.io.File;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import support.ChildJvm;

/** Compares the jar with the published lwjgl-cuda 3.3.6. */
@Tag("once")
class CompatibilityTest {
    /** Both modules call the recording driver, which has no Windows function. */
    private static ChildJvm jvmForBoth() {
        ChildJvm jvm = jvm().option("-Dorg.lwjgl.util.NoFunctionChecks=true");
        for (String library : List.of("libname", "nvrtc.libname", "nvrtc-builtins.libname")) {
            jvm.option("-Dorg.lwjgl.cuda." + library + "=" + file("RECORDER"));
        }
        // Reflection on a callback interface needs a class that only core 3.4 has.
        return jvm.classPath(path -> path + File.pathSeparator + file("NEWEST_CORE"));
    }

    @ParameterizedTest
    @ValueSource(strings = {
        "everyClassKeepsItsSupertypes",
        "theGuideListsExactlyTheMembersThatAreLeftOut",
        "theGuideListsEveryValueThatDiffers",
        "whatTookNullStillDoes"
    })
    void members(String check) {
        System.out.print(run(jvmForBoth(), Members.class, check).out());
    }

    @ParameterizedTest
    @ValueSource(strings = {"util.NoChecks=false", "util.NoChecks=true", "cuda.ptds=true"})
    void callsReachTheSameSymbolWithTheSameArguments(String option) {
        System.out.print(run(jvmForBoth().option("-Dorg.lwjgl." + option), Calls.class, "compare").out());
    }
}
