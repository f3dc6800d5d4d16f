<tool id="cdsift_roc_report" name="cdsift report accuracy" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>with ROC curves, AUC and the cross-species matrix</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" operation="operation_2238"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        #import shlex
        #set $all_tables = [table for table in list($tables) + list($more_tables) if table]
        cdsift roc-report
        #for $table in $all_tables
            '$table' --name ${shlex.quote(str($table.element_identifier))}
        #end for
        -o report
        #for $table in $profiles
            #if $table
                --profiles '$table'
            #end if
        #end for
        #if $scan.genome and $scan.annotation
            --genome '$scan.genome'
            --annotation '$scan.annotation'
        #end if
        #if $advanced.title
            --title ${shlex.quote(str($advanced.title))}
        #end if
        #if $advanced.threshold
            #for $threshold in str($advanced.threshold).split(',')
                '--threshold=$threshold'
            #end for
        #end if
        @CLASS_PAIR@
    ]]></command>
    <inputs>
        <param name="tables" type="data" format="@TABLE@,bed,bedgraph,gff3,gff3.gz,gtf,gff" multiple="true" label="Score tables" help="From a cdsift tool, or any table with label and score columns."/>
        <param name="more_tables" type="data" format="@TABLE@" multiple="true" optional="true" label="Further score tables" help="For a second collection, such as cross-species scores beside cross-validation scores."/>
        <param argument="--profiles" type="data" format="@TABLE@" multiple="true" optional="true" label="AMI profiles" help="To draw each class's mean profile."/>
        <section name="scan" title="Judge a scan or a gene finder" help="Give BED, bedGraph, GFF3 or GTF files as the score tables. GFF3 and GTF are also judged gene by gene.">
            <param argument="--genome" type="data" format="@FASTA@" optional="true" label="The genome that was scanned"/>
            <param argument="--annotation" type="data" format="gtf,gff3,gff,gff3.gz" optional="true" label="Its annotation"/>
        </section>
        <section name="advanced" title="Advanced options">
            <expand macro="text" argument="--title" label="Title" help="For the HTML report."/>
            <param argument="--threshold" type="text" optional="true" label="Threshold" help="Scores above it count as coding calls. By default, 0.5 for probabilities, 0 for scores of both signs, and none for others. One number goes to other programs' tables, or to cdsift's if there are no others. Or give one for each table in turn, as in auto,0.36.">
                <validator type="regex" message="Give numbers or auto, with commas between them">^((auto|[-+0-9.eE]+)(,(auto|[-+0-9.eE]+))*)?\Z</validator>
            </param>
            <expand macro="class_pair"/>
        </section>
    </inputs>
    <outputs>
        <data name="metrics" format="tsv" from_work_dir="report/metrics.tsv" label="${tool.name} on ${on_string}: metrics"/>
        <data name="genes" format="tsv" from_work_dir="report/genes.tsv" label="${tool.name} on ${on_string}: accuracy by gene, for GFF3 and GTF">
            <filter>scan['genome'] and scan['annotation']</filter>
        </data>
        <collection name="figures" type="list" label="${tool.name} on ${on_string}: figures">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.png" directory="report" format="png"/>
        </collection>
        <data name="report" format="html" from_work_dir="report/report.html" label="${tool.name} on ${on_string}: report to download"/>
        <data name="multiqc" format="json" from_work_dir="report/metrics_mqc.json" label="${tool.name} on ${on_string}: metrics for MultiQC"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="tables" value="cv.tsv" ftype="tsv"/>
            <param name="profiles" value="profiles.tsv" ftype="tsv"/>
            <section name="advanced">
                <param name="threshold" value="-0.25"/>
            </section>
            <output name="metrics">
                <assert_contents>
                    <!-- The AUC is scikit-learn's for that table, and the last column is the threshold. -->
                    <has_text_matching expression="yeast\tyeast\t200\tjoined\tcross-validation\t100\t100\t0\t0\.895800\t.*\t-0\.250000\n"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list" count="2"/>
        </test>
        <test expect_num_outputs="5">
            <param name="tables" value="yeast.gff3" ftype="gff3"/>
            <section name="scan">
                <param name="genome" value="yeast.fa.gz" ftype="fasta.gz"/>
                <param name="annotation" value="yeast.gff3" ftype="gff3"/>
            </section>
            <output name="genes">
                <assert_contents>
                    <!-- The annotation, judged against itself, has as many genes annotated, called, found and correct. -->
                    <has_text_matching expression="yeast.gff3\tgene\t([1-9]\d*)\t\1\t\1\t\1\t"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Measures how well scores tell two classes apart: AUC with a 95% interval, sensitivity, specificity, and a suggested
cut-off. There is a result for each model, species and fragment length in the tables.

The **metrics** and **figures** display in Galaxy. The **report** has them all on one page; download it, as Galaxy
hides the pictures in pages from tools that its administrator has not allowed.

**Example**

Another program's scores need only these columns::

  id     label      score
  read1  coding     3.2
  read2  noncoding  -0.4
    ]]></help>
    <citations>
        <expand macro="ami_citation"/>
    </citations>
</tool>
