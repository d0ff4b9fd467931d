/** Names the module as a user of lwjgl-cuda did. */
module consumer {
    requires org.lwjgl.cuda;
}
