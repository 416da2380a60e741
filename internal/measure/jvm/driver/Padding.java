package gcbench;

/**
 * A superclass for state that a thread writes all the time. A collection may pack two threads'
 * objects together, and this keeps their fields off one cache line.
 */
abstract class Padding {
    int p0;
    long p1, p2, p3, p4, p5, p6, p7, p8;
}
