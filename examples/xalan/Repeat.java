import java.io.File;
import java.io.OutputStream;
import javax.xml.transform.Templates;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;

/**
 * Transforms one file again and again in one JVM, so that Xalan can be measured once it has warmed up.
 * Its arguments are the stylesheet, the file, the iterations, and the transformations in each.
 */
public class Repeat {
    public static void main(String[] args) throws Exception {
        TransformerFactory factory = TransformerFactory.newInstance("org.apache.xalan.processor.TransformerFactoryImpl", null);
        Templates stylesheet = factory.newTemplates(new StreamSource(new File(args[0])));
        for (int iteration = 0; iteration < Integer.parseInt(args[2]); iteration++) {
            for (int i = 0; i < Integer.parseInt(args[3]); i++) {
                stylesheet.newTransformer().transform(new StreamSource(new File(args[1])), new StreamResult(OutputStream.nullOutputStream()));
            }
            System.out.println("iteration done");
        }
    }
}
